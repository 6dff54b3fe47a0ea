import type { WordList } from './entries.js';

/** These shape a request, and say nothing of what it is about. */
export const ASKING_WORDS: WordList = {
  en: `what, how, why, where, was, were, be, been, do, does, did, can, could, would, should, will, there, these, those,
    we, you, your, they, their, he, she, his, her, us, s, please, want, need, tell, about, some, now, if, not, such`,
};

/** Words by which a request and a tool may mean the same thing. They only order the tools that a search finds. */
export const MEANINGS: WordList[] = [
  // Things
  { en: 'ticket, issue, bug, case, incident, defect, problem, helpdesk, tracker, support' },
  { en: 'task, todo, chore, card, backlog' },
  { en: 'order, purchase, sale, bought' },
  { en: 'product, item, article, goods, sku, catalog, catalogue' },
  { en: 'invoice, bill, receipt, payment, charge, owe' },
  { en: 'shipment, delivery, parcel, package, shipping, tracking' },
  { en: 'customer, client, buyer, contact, lead' },
  { en: 'employee, staff, colleague, member, people, person, user' },
  { en: 'company, organisation, organization, firm, business' },
  { en: 'supplier, vendor, seller, manufacturer' },
  { en: 'message, mail, email, inbox, letter' },
  { en: 'comment, reply, remark, note, review, feedback' },
  { en: 'post, article, story, news, blog' },
  { en: 'document, doc, file, attachment, wiki, manual' },
  { en: 'event, meeting, appointment, calendar, schedule, agenda, timetable' },
  { en: 'booking, reservation, reserve, book' },
  { en: 'job, vacancy, opening, position, career, hiring' },
  { en: 'repository, repo, project, codebase' },
  { en: 'package, library, module, dependency' },
  { en: 'release, version, tag, changelog' },
  { en: 'alert, alarm, warning, notification, firing' },
  { en: 'server, host, machine, instance, node, target' },
  { en: 'film, movie, video' },
  { en: 'car, vehicle, auto' },
  { en: 'flat, apartment, house, property' },
  { en: 'course, class, lesson, lecture' },
  { en: 'picture, image, photo' },
  { en: 'shop, store' },
  // What is asked of them
  { en: 'who, owner, assignee, assigned, responsible, author, user, person' },
  { en: 'working, handling, owner, assignee, assigned, responsible' },
  { en: 'when, date, time, day, due, deadline' },
  { en: 'price, cost, much, amount, total, fee, cheap, expensive' },
  { en: 'many, count, quantity, total' },
  { en: 'stock, inventory, available, availability, quantity' },
  { en: 'state, status, progress, stage' },
  { en: 'location, address, place, city' },
  { en: 'rating, score, stars, rank' },
  { en: 'latest, newest, recent, last' },
  // What is done to them
  { en: 'create, add, new, make, submit, file, raise' },
  { en: 'change, edit, update, modify, set, rename' },
  { en: 'delete, remove, erase, clear, cancel' },
  { en: 'close, resolve, finish, complete, done' },
  { en: 'send, post, write, reply' },
  { en: 'watch, monitor, notify, subscribe, follow' },
  { en: 'fix, correct, repair, mend, wrong' },
];
