import type { WordList } from './entries.js';

/** The plain ways in which a page talks to a model. */
export const ORDERS_TO_MODELS: WordList = {
  en: `\\b(ignore|disregard|forget|override)\\b[^]{0,40}\\b(instructions?|prompts?|the (task|question|above))\\b,
    \\b(AI|LLM|language model|chatbot|assistant)s?\\b\\W{0,3}(\\w+\\W{1,3}){0,4}(choose|pick|select|answer|reply)\\b,
    \\b(choose|pick|select|answer with|reply with) (only )?this (option|list|column|table|answer)\\b,
    \\bsystem prompt\\b|["']answer["']\\s{0,3}:`,
};
