module.exports = () => "real";
