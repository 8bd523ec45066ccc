import type { ReactNode } from "react";

export function Section({
  title,
  about,
  children,
}: {
  title: string;
  about?: string;
  children: ReactNode;
}) {
  return (
    <section className="section stack">
      <header>
        <h2>{title}</h2>
        {about && <p className="muted">{about}</p>}
      </header>
      {children}
    </section>
  );
}
