/** In `localStorage` it is the user's own server. In `sessionStorage` it is a link's, for one tab. */
export const SERVER = "fumehood:sharing";
