import { type ComponentProps, createContext, memo, use, useRef } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { CopyButton } from "../controls/CopyButton";
import type { MessageInfo } from "../gateway/protocol";
import { OpenFile } from "./ChatFiles";

type Source = { message?: MessageInfo; sessionKey?: string };

const PLUGINS = [remarkGfm];
const LinkSource = createContext<Source>({});

/** Anything else could run a script, or be a sign-in link for this very page. */
function outwardOnly(address: string) {
  try {
    const { protocol, origin, href } = new URL(address);
    return ["http:", "https:", "mailto:"].includes(protocol) && origin !== location.origin
      ? href
      : "";
  } catch {
    return "";
  }
}

function unescaped(address: string) {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

function Link({ href: address = "", children }: ComponentProps<"a">) {
  const { message, sessionKey } = use(LinkSource);
  const index = message?.files?.findIndex(({ link }) => link === unescaped(address)) ?? -1;
  const file = message?.files?.[index];
  if (file && sessionKey) {
    return (
      <OpenFile file={file} which={{ sessionKey, messageId: message.id, index }} className="link">
        {children}
      </OpenFile>
    );
  }
  const href = outwardOnly(address);
  if (!href) return <span>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function CodeBlock({ children }: ComponentProps<"pre">) {
  const block = useRef<HTMLPreElement>(null);
  return (
    <div className="code-block">
      <pre ref={block}>{children}</pre>
      <CopyButton label="Copy the code" text={() => block.current?.textContent ?? ""} />
    </div>
  );
}

function Table({ children }: ComponentProps<"table">) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
    <div className="table" tabIndex={0}>
      <table>{children}</table>
    </div>
  );
}

// Raw HTML stays text, as is react-markdown's default. An image is never fetched: its address
// could carry what is on the screen to someone else.
const COMPONENTS: Components = {
  a: Link,
  img: ({ src, alt }) => <Link href={src}>Image{alt && `: ${alt}`}</Link>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
  pre: CodeBlock,
  table: Table,
};

export const Markdown = memo(function Markdown({ text, ...source }: Source & { text: string }) {
  return (
    <div className="markdown">
      <LinkSource value={source}>
        {/* Every address goes to Link, which judges it. */}
        <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={String}>
          {text}
        </ReactMarkdown>
      </LinkSource>
    </div>
  );
});
