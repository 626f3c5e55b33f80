exports.mochaHooks = {
  beforeEach() {
    this.isSetUp = true;
  },
};
