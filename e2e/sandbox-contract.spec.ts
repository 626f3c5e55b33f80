import { testContract } from "./support/contract";
import { signedIn, withStandIn } from "./support/daytona/fixture";
import { test, testInNode, testInSharedPage } from "./support/sandbox";

testContract({ provider: "quickjs" });
testContract({ provider: "quickjs" }, testInNode, "Node");
testContract({ provider: "webcontainer", isolated: true });
testContract({ provider: "daytona" }, signedIn(withStandIn(test)));
testContract({ provider: "python" }, testInSharedPage);
