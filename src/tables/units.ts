// What stands under a column's name to say how it is measured.

const METRIC =
  "[pnµμumcdhkMGT]?(?:m|g|s|[lL]|t|Hz|Pa|Wh?|V|Ah?|J|N|K|B|S|Ω|mol|bar|cal|eV|bps|bit|Nm|I?U)";
const OTHERS = [
  "°\\s?[CFK]?|℃|deg(?:rees?)?[ _]?[CFNE]?|%|‰|pp[mbt]|psu|psi|ntu|dB[Am]?|rpm|bpm|mph|kph|knots?|mmHg",
  "in|ft|yd|mi|lbs?|oz|gal|ha|acres?|h|hrs?|d|a|yrs?|min|secs?|(?:second|minute|hour|day|week|month|year)s?",
  "met(?:re|er)s?|feet|inch(?:es)?|miles?|ton(?:ne)?s?|percent|count|units?|pcs|pieces|persons|people|index|Stück|Stk",
  "thousands?|millions?|billions?|bn|mn|Mio|Mrd|Tsd|T?EUR|USD|GBP|CHF|JPY|CNY|CAD|AUD|INR|[kKM]?\\p{Sc}[kKmM]?|'?000s?",
  "1|10\\^-?\\d+|yyyy|mm|dd|hh|ss|YYYY|MM|DD|UTC",
].join("|");
const ONE = `(?:${METRIC}|${OTHERS})(?:\\^?-?[1-3]|[²³]|⁻[¹²³])?\\.?`;
const UNIT = new RegExp(
  `^[([]?(?:in |1,?000 )?${ONE}(?:(?:[-/·*: ]| per )${ONE}){0,5}[)\\]]?$`,
  "u",
);

export const isUnit = (text: string): boolean => UNIT.test(text);
