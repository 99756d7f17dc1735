// @ts-check
// Serves chdb, ClickHouse's embedded engine, as far as hubtally uses the HTTP interface: one statement in each body.
// Usage: node chdb.cjs PORT FOLDER
const http = require("node:http");
const { text } = require("node:stream/consumers");
const { Session } = require("chdb");

const [port, folder] = process.argv.slice(2);
const session = new Session(folder);

/**
 * @param {http.IncomingMessage} request
 * @param {http.ServerResponse} response
 * @returns {Promise<void>}
 */
async function answer(request, response) {
  try {
    const statement = await text(request);
    for (const [name, value] of new URL(request.url ?? "/", "http://127.0.0.1").searchParams) {
      // That one belongs to the HTTP interface, and not to the engine.
      if (name !== "wait_end_of_query") session.query(`SET ${name} = ${Number(value)}`);
    }
    response.end(session.query(statement));
  } catch (error) {
    response.writeHead(500).end(String(error));
  }
}

http.createServer(answer).listen(Number(port), "127.0.0.1");
