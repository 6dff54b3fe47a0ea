import { ActionIcon, Button, Group, Loader, Stack, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { ZoomIn, ZoomOut } from 'lucide-react';
import {
  type CSSProperties,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
} from 'react';
import type { Box, Picture } from '#client';
import { messageOf } from '../format.js';
import { Hint } from '../ui/text.js';
import { boxAfterKey } from './arrow-keys.js';

/** As many as `pointing.css` has. */
const HUES = 6;
const MARGIN = 24;
const BAND_MARGIN = 5;
/** Below this a page's text cannot be read, so the picture scrolls instead. */
const LEAST_SCALE = 0.5;

export interface Mark {
  /** Which field or option it is, counted from 0. */
  hue: number;
  tag?: string;
  isChosen?: boolean;
}

/** A row. */
export interface Band {
  boxes: number[];
  kind?: 'doubtful' | 'removed' | 'added';
  tag?: string;
}

export interface Marking {
  marks: Map<number, Mark>;
  bands: Band[];
  /** The box that should be in view. */
  revealed?: number;
}

type Area = Pick<Box, 'x' | 'y' | 'width' | 'height'>;

function around(areas: Area[], margin: number): Area {
  const x = Math.min(...areas.map((each) => each.x)) - margin;
  const y = Math.min(...areas.map((each) => each.y)) - margin;
  const right = Math.max(...areas.map((each) => each.x + each.width)) + margin;
  const bottom = Math.max(...areas.map((each) => each.y + each.height)) + margin;
  return { x, y, width: right - x, height: bottom - y };
}

/** Without the empty margins at its sides. */
function cropOf({ boxes, width, height }: Picture): Area {
  const texts = boxes.length > 0 ? around(boxes, MARGIN) : { x: 0, width };
  const x = Math.max(0, texts.x);
  return { x, y: 0, width: Math.min(width, texts.x + texts.width) - x, height };
}

function placed({ x, y, width, height }: Area, crop: Area): CSSProperties {
  const share = (part: number, whole: number): string => `${(100 * part) / whole}%`;
  return {
    left: share(x - crop.x, crop.width),
    top: share(y, crop.height),
    width: share(width, crop.width),
    height: share(height, crop.height),
  };
}

/** As the values of a card are. A tag above one would then hide another. */
function areStacked(areas: Area[]): boolean {
  const isJustAbove = (upper: Area, lower: Area): boolean =>
    upper.y + upper.height / 2 < lower.y &&
    lower.y - upper.y - upper.height < MARGIN &&
    upper.x < lower.x + lower.width &&
    lower.x < upper.x + upper.width;
  return areas.some((upper) => areas.some((lower) => isJustAbove(upper, lower)));
}

/** Scrolls the frame alone. `scrollIntoView` would move the dashboard too. */
function bringIntoView(frame: HTMLElement, element: Element): void {
  const [outer, inner] = [frame.getBoundingClientRect(), element.getBoundingClientRect()];
  const isBeside = inner.left < outer.left || inner.right > outer.right - MARGIN;
  const isBeyond = inner.top < outer.top || inner.bottom > outer.bottom - MARGIN;
  frame.scrollBy(
    isBeside ? inner.left - outer.left - outer.width / 4 : 0,
    isBeyond ? inner.top - outer.top - outer.height / 3 : 0,
  );
}

export function Swatch({ hue, children }: { hue: number; children?: ReactNode }): ReactNode {
  return (
    <span className="swatch" data-hue={hue % HUES}>
      {children}
    </span>
  );
}

interface Props extends Marking {
  picture: Picture;
  onPoint: (box: number) => void;
}

/** An image with a box over each text. Nothing of the site's page runs here. */
export function PictureView({ picture, marks, bands, revealed, onPoint }: Props): ReactNode {
  const { boxes, jpeg, width, height } = picture;
  const id = useId();
  const frame = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState(revealed ?? 0);
  const [isZoomed, setIsZoomed] = useState(false);
  const crop = useMemo(() => cropOf(picture), [picture]);
  const source = useMemo(() => `data:image/jpeg;base64,${jpeg}`, [jpeg]);

  useEffect(() => setCursor((now) => revealed ?? now), [revealed]);
  useEffect(() => {
    const element = document.getElementById(`${id}-${cursor}`);
    if (element) bringIntoView(frame.current!, element);
  }, [id, cursor, isZoomed]);

  const press = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey || boxes.length === 0) return;
    const next = boxAfterKey(event.key, boxes, cursor);
    if (next !== undefined) setCursor(next);
    else if (event.key === 'Enter' || event.key === ' ') onPoint(cursor);
    else return;
    event.preventDefault();
  };

  return (
    <div className="picture">
      <div className="picture-bar">
        <Text size="xs" c="dimmed" truncate title={picture.url}>
          {picture.url.replace(/^https?:\/\//, '')}
        </Text>
        <ActionIcon
          variant="subtle"
          color="gray"
          aria-label={isZoomed ? 'Zoom out' : 'Zoom in'}
          data-repeats
          onClick={() => setIsZoomed(!isZoomed)}
        >
          {isZoomed ? <ZoomOut /> : <ZoomIn />}
        </ActionIcon>
      </div>
      <div className="picture-frame" ref={frame}>
        <div
          className="picture-sheet"
          style={{
            aspectRatio: `${crop.width} / ${height}`,
            minWidth: crop.width * (isZoomed ? 1.25 : LEAST_SCALE),
            maxWidth: crop.width,
          }}
        >
          <img src={source} alt="A picture of the page" style={placed({ x: 0, y: 0, width, height }, crop)} />
          {bands
            .filter((band) => band.boxes.length > 0)
            .map(({ boxes: members, kind, tag }, at) => (
              <div
                key={at}
                className="band"
                data-kind={kind}
                data-tag={tag}
                style={placed(
                  around(
                    members.map((each) => boxes[each]!),
                    BAND_MARGIN,
                  ),
                  crop,
                )}
              />
            ))}
          <div
            role="listbox"
            aria-label="The page’s texts"
            aria-activedescendant={boxes.length > 0 ? `${id}-${cursor}` : undefined}
            data-is-stacked={areStacked(boxes.filter((_, at) => marks.get(at)?.tag)) || undefined}
            tabIndex={0}
            onKeyDown={press}
          >
            {boxes.map((box, at) => {
              const mark = marks.get(at);
              return (
                <div
                  key={at}
                  id={`${id}-${at}`}
                  role="option"
                  title={box.text}
                  aria-selected={mark !== undefined}
                  aria-description={mark?.tag ?? box.label}
                  data-hue={mark && mark.hue % HUES}
                  data-tag={mark?.tag}
                  data-is-chosen={mark?.isChosen || undefined}
                  data-has-cursor={at === cursor || undefined}
                  // A text that wraps has a box around its neighbours, which must stay on top.
                  style={{
                    ...placed(box, crop),
                    zIndex: Math.max(1, 1000 - Math.round(Math.sqrt(box.width * box.height))),
                  }}
                  onClick={() => {
                    setCursor(at);
                    onPoint(at);
                  }}
                />
              );
            })}
          </div>
        </div>
      </div>
      {picture.isCut && (
        <Text size="xs" c="dimmed" px="sm" py={4}>
          The page is longer than its picture.
        </Text>
      )}
    </div>
  );
}

/** Stands where a picture is being taken, or says why there is none. The rest of the page works without it. */
export function NoPicture({ query }: { query: Pick<UseQueryResult, 'error' | 'isFetching' | 'refetch'> }): ReactNode {
  return (
    <div className="picture picture-absent" role="status">
      {query.error && !query.isFetching ? (
        <Stack gap="xs" align="center">
          <Hint>There is no picture. {messageOf(query.error)}</Hint>
          <Button variant="default" size="xs" onClick={() => void query.refetch()}>
            Take it again
          </Button>
        </Stack>
      ) : (
        <Group gap="xs">
          <Loader size={16} />
          <Hint>Taking a picture of the page…</Hint>
        </Group>
      )}
    </div>
  );
}
