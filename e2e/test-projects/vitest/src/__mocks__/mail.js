export default () => "manual";
