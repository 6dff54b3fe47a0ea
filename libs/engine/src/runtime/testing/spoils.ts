import { framed, LEFT_OPEN, linked, type Spoil } from './ledger.js';

export const notice: Spoil = () => framed('<p>Sorry, the ledger is not available.</p>');
export const emptyData: Spoil = () => ({ items: [], more: false });
export const firstHalf: Spoil = (rows, visit) => linked(rows, visit).split(`<tr><td>${rows[2]!.code}`)[0];
export const cutWithoutLength: Spoil = (rows, visit, response) => {
  const html = firstHalf(rows, visit, response) as string;
  response.socket!.end(`HTTP/1.1 200 OK\r\ncontent-type: text/html\r\nconnection: close\r\n\r\n${html}`);
  return LEFT_OPEN;
};
