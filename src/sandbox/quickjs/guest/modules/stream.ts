import stream from "readable-stream/lib/stream";

export default stream;
