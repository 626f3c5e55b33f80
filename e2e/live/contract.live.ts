// This contacts StackBlitz, and so accepts its terms.
import { testContract } from "../support/contract";

testContract({ provider: "webcontainer", isolated: true, runtime: "real" });
