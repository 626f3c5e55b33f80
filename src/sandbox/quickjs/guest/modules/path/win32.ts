import win32 from "path-unified/win32";

export default win32;
