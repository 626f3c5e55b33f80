setTimeout(() => console.log("timer"));
Promise.resolve().then(() => console.log("job"));
try {
  process.exit(3);
} catch {
  console.log("caught");
  for (;;);
}
