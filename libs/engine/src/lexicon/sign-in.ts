import type { WordList } from './entries.js';

export const SIGN_OUT_CONTROLS: WordList = {
  en: '(log|sign)[ _-]?(out|off)',
  de: 'abmelden',
  fr: 'déconnexion',
  es: 'cerrar sesión',
};

export const SIGN_IN_CONTROLS: WordList = {
  en: '^(log|sign)[ _-]?(in|on)$',
  de: '^anmelden$',
  fr: '^connexion$',
  es: '^iniciar sesión$',
};

export const PASSWORD_FIELDS: WordList = {
  en: 'passw, pwd, passphrase, (?<![a-z])pass(?![a-z])',
  de: 'kennwort',
  fr: 'mot de passe',
  es: 'contraseña',
};

export const CODE_FIELDS: WordList = {
  en: 'otp, 2fa, mfa, passcode, one-time, (verification|authentication|security)[\\s_-]?code',
};

/** Controls of a sign-in form that do not send it. */
export const SIGN_IN_OPTIONS: WordList = { en: 'remember, keep me, stay signed, checkbox, show' };

export const SENT_CODE: WordList = { en: '\\bsent\\b, e-?mailed, texted, \\bsms\\b, inbox, text message' };

export const WRONG_PASSWORD: WordList = {
  en: '(invalid|incorrect|wrong|bad)\\b.{0,30}(password|credentials), password.{0,30}(invalid|incorrect|wrong)',
};

export const CODE_FROM_APP: WordList = { en: 'authenticat, \\bapp\\b' };

/** What the controls and texts of a sign-in page say. */
export const SIGN_IN_SCREEN = {
  signIn: {
    en: '(sign|log)[\\s_-]?(in|on)\\b',
    de: 'anmeld, einloggen',
    fr: 'connexion, se connecter',
    es: 'iniciar sesi, entrar',
    it: 'accedi',
    nl: 'inloggen',
    sv: 'logga in',
    pl: 'zaloguj',
    ru: 'войти, вход',
    ja: 'ログイン',
    zh: '登录, 登入',
    ko: '로그인',
  },
  signOut: {
    en: '(sign|log)[\\s_-]?(out|off)\\b',
    de: 'abmeld',
    fr: 'déconne',
    es: 'cerrar sesi',
    nl: 'uitloggen',
    pl: 'wyloguj',
    ru: 'выйти',
    ja: 'ログアウト',
    zh: '退出',
    ko: '로그아웃',
  },
  otherForm: {
    en: 'sign[\\s_-]?up, regist, create (an? |your )?account, subscribe, newsletter, search, forgot, reset',
  },
  sideAction: {
    en: 'cancel, close, \\bback\\b, show, hide, reveal, resend, passkey, (in|continue) with (?!password|e-?mail)',
  },
  provider: {
    en: '(in|on|continue) (with|using|via|through)\\b, single[\\s-]?sign',
    de: '\\bmit .+ anmelden, (anmelden|weiter) mit',
    fr: '(connecter|connexion|continuer) avec',
    es: '(sesión|continuar) con',
    code: '\\bsso\\b, oauth, openid, \\boidc\\b, \\bsaml',
  },
  device: { en: 'passkey, security key, webauthn' },
  agree: {
    en: '^(allow|accept|approve|authori[sz]e|grant|continue|confirm|yes)\\b',
    de: '^(zulassen|erlauben|zustimmen|ja)\\b',
    fr: '^(autoriser|accepter|oui)\\b',
    es: '^(permitir|autorizar|aceptar)\\b',
  },
  goOn: { en: 'next, continue, submit, verify, confirm', de: 'weiter', fr: 'suivant', es: 'siguiente' },
  user: { en: 'user, login, e-?mail, account, identifier', de: 'benutzer', es: 'usuario' },
  oneTime: {
    en: 'one[\\s_-]?time, (\\b|_|t)otp, 2fa, mfa, two[\\s_-]?factor, authenticat(or|ion)[\\s_-]?code, verification',
  },
  asksForCode: {
    en: 'authenticator, verif, two[\\s-]?(factor|step), 2fa, one[\\s-]?time, digit, \\bsent\\b, passcode',
  },
  code: { en: 'code, token, \\bpin\\b' },
  otherCode: { en: 'search, post, zip, promo, coupon, discount' },
  subscription: { en: 'newsletter, subscribe' },
  remember: {
    en: 'remember, keep me, stay (signed|logged), trust, persist',
    de: 'bleiben',
    fr: 'souvenir',
    es: 'recordar, recuérd',
  },
  accountMenu: { en: '^(my |your |user )?(account|profile|menu)\\b' },
  captcha: { code: 'captcha, turnstile, challenges\\.cloudflare, arkoselabs' },
} satisfies Record<string, WordList>;
