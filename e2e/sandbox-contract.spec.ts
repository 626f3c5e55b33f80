import { testContract } from "./support/contract";

testContract({ provider: "quickjs" });
testContract({ provider: "webcontainer", isolated: true });
