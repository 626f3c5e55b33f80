export const rate = () => 2;
export default class Bank {
  open() {
    return "real";
  }
}
