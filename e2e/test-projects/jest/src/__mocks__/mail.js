module.exports = () => "manual";
