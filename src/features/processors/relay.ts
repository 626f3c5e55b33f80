/** The host function through which `driver.js` reaches the page. */
export const RELAY = "fumehood_relay";
