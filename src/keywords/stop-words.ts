const ENGLISH = `a about above after again against all also am an and any anything are as at be because
been before being below between both but by can cannot could did do does doing done down during each
either else ever for from had has have having he her here hers herself him himself his how i if in into
is it its itself just me might more most much must my myself no nor not now of off on once only onto or
other our ours ourselves out over own same shall she should so some something such than that the their
theirs them themselves then there these they this those through to too under until up upon very was we
were what when where whether which while who whom whose why will with would yet you your yours yourself`;

const CHINESE = `的 了 是 在 我 你 您 他 她 它 们 們 我们 你们 他们 我的 你的 这 這 那 这个 那个 和 与 也 都 就 很
吗 嗎 呢 吧 啊 不 有 个 個 一个 一下 什么 什麼 怎么 怎么样 哪 哪里 谁 请 請 把 被 给 对`;

const JAPANESE = `の は が を に へ と で も や か ね よ な だ た て し い る です ます ました でした ま す する した
して いる ある この その あの これ それ あれ から まで 私 何 どこ ください`;

const THAI = "ที่ และ ของ ใน เป็น มี ได้ ไม่ จะ ว่า กับ นี้ ก็ ให้ ฉัน ผม คุณ อะไร ไหม ครับ ค่ะ คะ";

// French, Spanish, Portuguese, Italian, German and Russian, without accents, and without those that
// mean something in English.
const EUROPEAN = `le la les un une des du de et est en que qui je tu il elle nous vous ce cette dans pour sur
avec au aux mon ma mes ne pas qu quel quelle el los las una del es por para con mi su se lo al como
os um uma da em nao com di che non della gli sono der das den dem ein eine einen und ist ich sie wir
nicht zu von auf fur im wie mein meine и в не на я что с он она как это по а у к из за мы вы мне`;

/** Words too common to say what a text is about. */
export const STOP_WORDS = new Set(
  [ENGLISH, EUROPEAN, CHINESE, JAPANESE, THAI].join(" ").split(/\s+/),
);

/** They count in a ranking, but two texts that share only these are not about the same thing. */
export const WEAK_WORDS =
  `always never often usually really still well even back ok okay yes hi hello hey
please thanks thank sorry good great nice fine new old many few lot one two thing way time day today
tomorrow yesterday first last next right sure maybe user assistant agent like prefer want need use make
get give go come take put let keep know think see look tell say ask show help try find work write
start continue remember every everything someone us die`.split(/\s+/);
