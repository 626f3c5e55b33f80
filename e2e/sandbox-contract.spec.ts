import { testContract } from "./support/contract";
import { testInNode, testInSharedPage } from "./support/sandbox";

testContract({ provider: "quickjs" });
testContract({ provider: "quickjs" }, testInNode, "Node");
testContract({ provider: "webcontainer", isolated: true });
testContract({ provider: "python" }, testInSharedPage);
