import { Anchor, Typography } from '@mantine/core';
import Markdown from 'markdown-to-jsx/react';
import { type ReactNode, useEffect, useMemo } from 'react';
import { Link } from 'wouter';

const WITHIN_MANUAL = /^(?:([\w-]+)\.md)?(?:#([\w-]+))?$/;
/** They mark what is generated, and would show as text, since no HTML is parsed. */
const COMMENT = /^<!--.*-->$/gm;

/** Is loaded on demand, with its library. */
export default function ManualText(props: { page: string; section?: string; markdown: string }): ReactNode {
  const { page, section, markdown } = props;
  const options = useMemo(
    () => ({
      disableParsingRawHTML: true,
      overrides: { a: { component: ManualLink, props: { page } }, img: () => null, pre: Block, table: Grid },
    }),
    [page],
  );
  useEffect(() => {
    // After the frame has scrolled to the new page's top.
    const frame = requestAnimationFrame(() => section && document.getElementById(section)?.scrollIntoView());
    return () => cancelAnimationFrame(frame);
  }, [section]);
  return (
    <Typography className="manual">
      <Markdown options={options}>{markdown.replaceAll(COMMENT, '')}</Markdown>
    </Typography>
  );
}

/** A link to a file of the repository has no page here, and stays text. */
function ManualLink({ page, href = '', children }: { page: string; href?: string; children: ReactNode }): ReactNode {
  const [isWithin, other = page, section] = WITHIN_MANUAL.exec(href) ?? [];
  if (isWithin) {
    return (
      <Anchor component={Link} href={`/help/${other}${section ? `/${section}` : ''}`} inherit>
        {children}
      </Anchor>
    );
  }
  if (!href.startsWith('https://')) return children;
  return (
    <Anchor href={href} target="_blank" rel="noreferrer" inherit>
      {children}
    </Anchor>
  );
}

function Block({ children }: { children: ReactNode }): ReactNode {
  return <pre tabIndex={0}>{children}</pre>;
}

function Grid({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="scroller" tabIndex={0}>
      <table>{children}</table>
    </div>
  );
}
