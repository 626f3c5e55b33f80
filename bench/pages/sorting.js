let sandbox;

/** Runs the code in one sandbox, and resolves with what it printed. */
export default async function (code) {
  sandbox ??= await (await import("/lib/index.js")).quickjs().create();
  const { stdout, stderr } = await sandbox.run({ code });
  return stdout + stderr;
}
