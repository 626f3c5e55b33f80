// How spreadsheets and people name a total, in the languages that they commonly do it in.

/** Whole words, and then those of scripts that do not put spaces between words. */
const words = (spaced: string[], unspaced: string): string =>
  `(?<!\\p{L})(?:${spaced.join("|")})(?!\\p{L})|${unspaced}`;

const SUMS = words(
  [
    "(?:grand|sub|sous|del|tussen|eind|hoved)?tot(?:al|aal|ale|ales|ali|als|alt|aux|ais|alen)",
    "[Σ∑]|tot\\.|sum(?= of )|totaal\\p{L}+|total(?:summa|betrag|belopp|beløb|beløp)",
    "\\p{L}*summ[ea]|(?:teil|gesamt)?ergebnis|(?:ins)?gesamt\\p{L}{0,8}|zusammen",
    "somm[ea]|s[ou]ma|delsum|i alt|samlet|yhteensä",
    "razem|ogółem|łącznie|celkem|celkom|spolu|(?:mezi)?součet|(?:mind)?összesen|végösszeg|ukupno|skupaj|iš viso|kopā|kokku",
    "(?:genel |ara )?toplam|jumlah|tổng(?: cộng)?|kabuuan",
    "(?:общий |под)?итог[ои]?|всего|сумма|разом|всього|усього|підсумок|общо|укупно",
    'σ[υύ]νολ[οα]|άθροισμα|(?:ال)?(?:مجموع|[إا]جمالي)|جمع|סה["״]כ|סך הכו?ל|कुल|योग',
  ],
  "[合小総总總共累]\\s*[計计]|[总總][和数數额額]|[汇匯][总總]|集計|^[計计]$|[합소총]\\s*계|^계$|รวม",
);

const AVERAGES = words(
  [
    "averages?|avg|durchschnitt|mittelwert|moyenne|promedio|média|gemiddelde?",
    "medel(?:värde)?|gen(?:om|nem)snitt?|gjennomsnitt|keskiarvo|średnia|průměr|átlag|ortalama|rata-rata|trung bình",
    "среднее|середнє|μέσος όρος|(?:ال)?متوسط|ממוצע|औसत",
  ],
  "平均|평균|เฉลี่ย",
);

/** Everyday words, which count only as the whole label: "Social Media" and "Dim sum" are names. */
const alone = (words: string): string => `^\\s*(?:${words})[\\s:.]*$`;
const MEANS = `${AVERAGES}|${alone("mean|media|schnitt|ø")}`;
const ALL = alone(
  "sums?|som|overall|all|alle|ensemble|cumul|kaikki|all (?:regions|items|products|categories|countries|ages|years)",
);

export const AVERAGE = new RegExp(MEANS, "iu");
export const TOTAL_OR_AVERAGE = new RegExp(`${SUMS}|${ALL}|${MEANS}`, "iu");

/** Most cells have no letter at all, which is far quicker to see. */
export const namesTotal = (text: string): boolean =>
  /[A-\uFFFF]/.test(text) && TOTAL_OR_AVERAGE.test(text);

/** These are names too, so only a formula shows that they sum up a column. */
export const STATISTIC = /^\s*(min(imum)?|max(imum)?|median|count|st(d|andard)?\.? ?dev\w*)\W*$/i;
