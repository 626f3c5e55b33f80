setTimeout(() => {
  setImmediate(() => console.log("immediate"));
  Promise.resolve().then(() => console.log("promise"));
  queueMicrotask(() => console.log("microtask"));
  process.nextTick((word) => console.log(word), "tick");
  clearTimeout(setTimeout(() => console.log("cleared")));
  clearImmediate(setImmediate(() => console.log("cleared")));
  setInterval(() => console.log("unreferenced"), 1e6).unref();
  setImmediate(() => {
    let count = 0;
    const timer = setInterval(() => {
      console.log(++count);
      if (count === 3) clearInterval(timer);
    }, 2);
  });
});
process.exitCode = 4;
