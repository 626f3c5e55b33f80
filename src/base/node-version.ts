/** The version of Node that the sandbox imitates. */
export const NODE_VERSION = "22.12.0";
