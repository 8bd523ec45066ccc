import { type ComponentProps, memo, useRef } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { CopyButton } from "../controls/CopyButton";

const PLUGINS = [remarkGfm];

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

function Link({ href, children }: ComponentProps<"a">) {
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

// Raw HTML stays text, as is react-markdown's default. An image is never fetched: its address
// could carry what is on the screen to someone else.
const COMPONENTS: Components = {
  a: Link,
  img: ({ src, alt }) => <Link href={src}>Image{alt && `: ${alt}`}</Link>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
  pre: CodeBlock,
};

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={outwardOnly}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
