module.exports = { isFake: true };
