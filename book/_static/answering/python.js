// Python in a worker: loaded when first wanted, asked one thing at a time, and ended if it is slow.
{
  const FOLDER = new URL(Book.built.python, document.currentScript.src);
  const INTERPRETER = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "logitbook.zip"];
  const SECONDS_TO_START = 120;
  const runtime = Book.built.runtime;

  const downloads = new Map(); // a script's name → the promise of its piece
  const watchers = new Set();
  let arrived = 0;
  let worker, installed;
  let queue = Promise.resolve();

  // `key` names the sentence in words.js that tells the reader.
  class Failure extends Error {
    constructor(key, values) {
      super(Book.say(key, values));
      this.key = key;
    }
  }

  function download(name) {
    const load = (resolve, reject) => {
      const script = Book.make("script", { src: new URL(name, FOLDER) });
      script.onload = script.onerror = () => {
        script.remove();
        if (!script.piece) {
          downloads.delete(name);
          return reject(new Failure("loadFailed"));
        }
        arrived += 1;
        for (const watch of watchers) watch();
        resolve(script.piece);
      };
      document.head.append(script);
    };
    if (!downloads.has(name)) downloads.set(name, new Promise(load));
    return downloads.get(name);
  }

  const piecesOf = (file) => Promise.all(runtime.scripts[file].map(download));

  // A worker that is stopped takes its Python with it. The next request starts another.
  function send(message, seconds, signal) {
    return new Promise((resolve, reject) => {
      const finish = (outcome) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
        if (!(outcome instanceof Failure)) return resolve(outcome);
        worker.terminate();
        worker = null;
        reject(outcome);
      };
      const fail = (cause) => {
        console.warn(cause);
        finish(new Failure("crashed"));
      };
      const abort = () => finish(new Failure("stopped"));
      const timer = setTimeout(() => finish(new Failure("tooSlow", { seconds })), 1000 * seconds);
      signal?.addEventListener("abort", abort);
      worker.onmessage = ({ data }) => (data.error ? fail(data.error) : finish(data.result));
      worker.onerror = (event) => {
        event.preventDefault();
        fail(event.message);
      };
      worker.postMessage(message);
    });
  }

  const setUp = (message) =>
    send(message, SECONDS_TO_START).catch(() => Promise.reject(new Failure("startFailed")));

  async function start(archives) {
    if (!worker) {
      const files = { lock: runtime.lock };
      for (const file of INTERPRETER) files[file] = await piecesOf(file);
      // From a data: address, the worker can reach neither the page nor what the page has stored.
      const source = encodeURIComponent(`(${Book.workerProgram})()`);
      worker = new Worker(`data:text/javascript,${source}`, { type: "module" });
      installed = new Set();
      await setUp({ files });
    }
    for (const archive of archives.filter((name) => !installed.has(name))) {
      await setUp({ archive, pieces: await piecesOf(archive), request: { task: "install_archive", archive } });
      installed.add(archive);
    }
  }

  function inTurn(job) {
    const outcome = queue.then(job);
    queue = outcome.catch(() => {});
    return outcome;
  }

  // `report` is told the fraction that has arrived, for as long as there is anything to wait for.
  async function prepare(archives, report = () => {}) {
    if (worker && archives.every((name) => installed.has(name))) return;
    const watch = () => report(arrived / downloads.size);
    const everything = Promise.all([...INTERPRETER, ...archives].map(piecesOf));
    watchers.add(watch);
    watch();
    try {
      await Promise.all([everything, inTurn(() => start(archives))]);
    } finally {
      watchers.delete(watch);
    }
  }

  async function ask(request, { archives, seconds, signal }) {
    return inTurn(async () => {
      if (!signal?.aborted) await start(archives);
      if (signal?.aborted) throw new Failure("stopped");
      return send({ request }, seconds, signal);
    });
  }

  Book.python = { available: Boolean(runtime), prepare, ask, Failure };
}
