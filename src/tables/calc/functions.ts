// The functions that IronCalc is trusted with. Each has a case in calculate.test.ts, beside
// LibreOffice's result. A letter stands for an argument, in lower case if it can be left out:
//   V  one value          T  one value, as text
//   R  a range            A  a range or an array          F  the same, calculated as an array in any formula
// "*" repeats the last argument, and "**" the last two.
const BY_ARGUMENTS: Record<string, string> = {
  "": "FALSE NA NOW PI TODAY TRUE",
  V: `ABS CHAR COS DATEVALUE DAY EVEN EXP FACT HOUR INT ISBLANK ISERR ISERROR ISEVEN ISLOGICAL ISNA
    ISNUMBER ISODD ISOWEEKNUM ISTEXT LN LOG10 MINUTE MONTH N NORM.S.INV NORMSDIST NORMSINV NOT ODD
    RADIANS SECOND SIGN SIN SQRT TAN VALUE YEAR`,
  Vv: "LOG TRUNC WEEKDAY WEEKNUM",
  VV: `+ - * / ^ = <> < > <= >= CEILING COMBIN DAYS EDATE EFFECT EOMONTH FLOOR IFERROR IFNA MOD MROUND
    NORM.S.DIST POWER QUOTIENT ROUND ROUNDDOWN ROUNDUP TEXT`,
  VVv: "DAYS360 IF YEARFRAC",
  Vvv: "CEILING.MATH FLOOR.MATH",
  VVV: "DATE DATEDIF NORM.INV SLN TIME",
  VVVV: "NORM.DIST SYD",
  VVVvv: "FV NPER PMT PV",
  VVVvvv: "RATE",
  VVVVv: "DB DDB",
  VVVVvv: "IPMT PPMT",
  VVVVVV: "CUMIPMT CUMPRINC",
  "VV*": "CHOOSE IFS SWITCH",
  T: "LEN LOWER PROPER TRIM UPPER",
  Tv: "LEFT RIGHT",
  TT: "& EXACT",
  TV: "REPT",
  TTv: "FIND SEARCH",
  TVV: "MID",
  TTTv: "SUBSTITUTE",
  TVVT: "REPLACE",
  "T*": "CONCATENATE",
  "A*": "AND AVERAGE CONCAT COUNT COUNTA MAX MEDIAN MIN OR PRODUCT SUM",
  "R*": "GEOMEAN MODE MODE.SNGL STDEV STDEV.P STDEV.S STDEVP SUMSQ VAR VAR.P VAR.S VARP",
  "F*": "SUMPRODUCT",
  R: "COLUMNS COUNTBLANK ROWS",
  r: "COLUMN ROW",
  AV: "LARGE SMALL",
  RV: "COUNTIF PERCENTILE PERCENTILE.INC QUARTILE QUARTILE.INC",
  Rv: "IRR",
  RR: "CORREL INTERCEPT RSQ SLOPE",
  RRv: "XIRR",
  RVr: "AVERAGEIF SUMIF",
  "RV**": "COUNTIFS",
  "RRV**": "AVERAGEIFS MAXIFS MINIFS SUMIFS",
  FVv: "INDEX",
  VAv: "MATCH",
  VRv: "RANK RANK.EQ",
  VRr: "LOOKUP",
  VRR: "FORECAST XNPV",
  VRVv: "HLOOKUP VLOOKUP",
  VRRvvv: "XLOOKUP",
  VVr: "NETWORKDAYS WORKDAY",
  "VR*": "NPV SUBTOTAL",
  "TVA*": "TEXTJOIN",
};

const SIGNATURES = new Map(
  Object.entries(BY_ARGUMENTS).flatMap(([signature, names]) =>
    names.split(/\s+/).map((name) => [name, signature]),
  ),
);

export const KNOWN_FUNCTIONS = [...SIGNATURES.keys()].filter((name) => /^\w/.test(name));

/** A capital letter for each argument. Nothing if the function is not known, and `false` if it takes more or fewer. */
export function argumentsOf(name: string, count: number): string | false | undefined {
  const [, letters, stars = ""] = /^(\w*)(\**)$/.exec(SIGNATURES.get(name) ?? "?") ?? [];
  if (letters === undefined) return undefined;
  const extra = count - letters.length;
  if (count < letters.replace(/[a-z]/g, "").length) return false;
  if (extra > 0 && (!stars || extra % stars.length > 0)) return false;
  return letters.padEnd(count, letters.slice(-stars.length)).slice(0, count).toUpperCase();
}

/** Excel knows a function from after 2007 only by the prefix that it stores. */
const NEWER = new RegExp(
  `^(${`ACOTH? AGGREGATE ARABIC ARRAYTOTEXT BASE BIT(AND|OR|XOR|[LR]SHIFT) CHOOSE(COLS|ROWS) COMBINA CONCAT
    COTH? CSCH? DAYS DECIMAL DROP EXPAND FORMULATEXT GAMMA GAUSS [HV]STACK IFNA IFS ISFORMULA ISOWEEKNUM
    M(AX|IN)IFS MUNIT NUMBERVALUE PDURATION PERMUTATIONA PHI RANDARRAY REGEX\\w+ RRI SECH? SEQUENCE
    SHEETS? SINGLE SORTBY SWITCH TAKE TEXT(AFTER|BEFORE|JOIN|SPLIT) TO(COL|ROW) UNICHAR UNICODE UNIQUE
    VALUETOTEXT WRAP(COLS|ROWS) XLOOKUP XMATCH XOR (?!ERROR|ISO|NETWORKDAYS|WORKDAY)\\w+\\..+`
    .split(/\s+/)
    .join("|")})$`,
);

export const storedName = (name: string): string =>
  /^(FILTER|SORT)$/.test(name) ? `_xlfn._xlws.${name}` : NEWER.test(name) ? `_xlfn.${name}` : name;

export const GIVES_ARRAY =
  /^(CHOOSE(COLS|ROWS)|DROP|EXPAND|FILTER|FREQUENCY|[HV]STACK|LINEST|MINVERSE|MMULT|RANDARRAY|SEQUENCE|SORT(BY)?|TAKE|TEXTSPLIT|TO(COL|ROW)|TRANSPOSE|UNIQUE|WRAP(COLS|ROWS))$/;
