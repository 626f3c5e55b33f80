const assert = require("node:assert");

describe("mocha", function () {
  this.timeout(2000);
  before(function () {
    this.shared = 1;
  });
  it("shares this", function () {
    assert.deepEqual([this.shared, this.isSetUp], [1, true]);
  });
  it("takes done and a longer time", (done) => void setTimeout(done, 80));
  it("skips itself", function () {
    this.skip();
  });
  it("is pending");
  let tries = 0;
  it("retries", function () {
    this.retries(2);
    assert.equal(++tries, 3);
  });
});
