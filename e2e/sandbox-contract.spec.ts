import { testContract } from "./support/contract";
import { testInNode } from "./support/sandbox";

testContract({ provider: "quickjs" });
testContract({ provider: "quickjs" }, testInNode, "Node");
testContract({ provider: "webcontainer", isolated: true });
