// Forms that a stemmer cannot undo, after their base. Those with a second meaning, such as "left",
// "rose" and "saw", are not here.
const FORMS = `become became, begin began begun, break broke broken, bring brought, build built, buy bought,
catch caught, child children, choose chose chosen, come came, dig dug, draw drew drawn, drink drank drunk,
drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found,
fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
go goes went gone, grow grew grown, hear heard, hide hid hidden, hold held, keep kept, know knew known,
learn learnt, lend lent, lose lost, make made, man men, mean meant, meet met, mouse mice, pay paid,
ride rode ridden, run ran, say said, see seen, sell sold, send sent, sing sang sung, sit sat, sleep slept,
speak spoke spoken, spend spent, stand stood, steal stole stolen, swim swam swum, take took taken,
teach taught, tell told, think thought, throw threw thrown, tooth teeth, understand understood,
wake woke woken, wear wore worn, win won, woman women, write wrote written`;

export const BASE_FORMS = new Map(
  FORMS.split(/,\s+/).flatMap((group) => {
    const [base = "", ...forms] = group.split(" ");
    return forms.map((form) => [form, base] as const);
  }),
);
