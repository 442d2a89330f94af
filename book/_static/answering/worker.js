// This function is the worker's whole program. python.js starts it from its own source text,
// so it can use nothing outside itself.
Book.workerProgram = () => {
  let python, handleRequest;

  function unpack(pieces) {
    const decode = (piece) => {
      const text = atob(piece);
      const bytes = new Uint8Array(text.length);
      for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
      return bytes;
    };
    const stream = new Blob(pieces.map(decode)).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream, { headers: { "Content-Type": "application/wasm" } });
  }

  async function importModule(pieces) {
    return import(`data:text/javascript,${encodeURIComponent(await unpack(pieces).text())}`);
  }

  async function install(name, pieces) {
    python.FS.writeFile(`/${name}`, new Uint8Array(await unpack(pieces).arrayBuffer()));
  }

  async function start(files) {
    // Pyodide asks for its files by address, and is answered from memory.
    self.fetch = async (address) => unpack(files[String(address).split("/").pop()]);
    // It also reports a failure to compile only as a warning, and would then wait for ever.
    const { instantiateStreaming } = WebAssembly;
    WebAssembly.instantiateStreaming = (...parts) =>
      instantiateStreaming(...parts).catch((error) => postMessage({ error: String(error) }));
    const { loadPyodide } = await importModule(files["pyodide.mjs"]);
    python = await loadPyodide({
      indexURL: "memory://python/",
      lockFileContents: { info: files.lock, packages: {} },
      createPyodideModule: (await importModule(files["pyodide.asm.mjs"])).default,
    });
    await install("logitbook.zip", files["logitbook.zip"]);
    handleRequest = python.runPython(`
      import runpy, zipfile
      zipfile.ZipFile("/logitbook.zip").extractall("/library")
      runpy.run_path("/library/logitbook/worker.py")["handle_request"]
    `);
  }

  self.onmessage = async ({ data: { files, archive, pieces, request } }) => {
    try {
      if (files) await start(files);
      if (archive) await install(archive, pieces);
      postMessage({ result: request && JSON.parse(handleRequest(JSON.stringify(request))) });
    } catch (error) {
      postMessage({ error: String(error) });
    }
  };
};
