import { useRef } from "preact/hooks";
import type { Frame, Panel, Tab } from "./frame";
import type { Link } from "./link";
import { NodeTab } from "./tabs/node";
import { PredictTab } from "./tabs/predict";
import { PruningTab } from "./tabs/pruning";
import { RegionsTab } from "./tabs/regions";
import { RowsTab } from "./tabs/rows";
import { ScoreTab } from "./tabs/score";

const TABS: Tab[] = ["node", "regions", "pruning", "score", "predict", "rows"];

type Props = { frame: Frame; link: Link; leaves: number | null; onLeaves: (leaves: number) => void };

export function SidePanel({ frame, link, leaves, onLeaves }: Props) {
  // While the next contents are on their way, the last stay in place, dimmed and inert.
  const last = useRef<Panel | null>(null);
  last.current = frame.panel ?? last.current;
  const panel = last.current;

  const onKeyDown = (event: KeyboardEvent) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!move) return;
    const buttons = [...(event.currentTarget as Element).querySelectorAll("button")];
    const next = buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + move) % buttons.length);
    next?.focus();
    next?.click();
  };

  return (
    <aside class="tw-panel">
      <div class="tw-tabs">
        <div role="tablist" onKeyDown={onKeyDown}>
          {TABS.map((tab) => (
            <button
              type="button"
              role="tab"
              aria-selected={tab === frame.tab}
              tabIndex={tab === frame.tab ? 0 : -1}
              onClick={() => link.send({ type: "tab", tab })}
            >
              {tab.charAt(0).toUpperCase() + tab.slice(1)}
            </button>
          ))}
        </div>
        <button
          type="button"
          aria-label="Hide panel"
          title="Hide the panel"
          onClick={() => link.send({ type: "tab", tab: null })}
        >
          ×
        </button>
      </div>
      <div
        class="tw-tab"
        role="tabpanel"
        key={panel?.tab}
        data-tab={panel?.tab}
        aria-label={panel?.tab}
        aria-busy={!frame.panel}
      >
        {panel?.tab === "node" && <NodeTab panel={panel} link={link} revision={frame.revision} />}
        {panel?.tab === "regions" && <RegionsTab panel={panel} link={link} revision={frame.revision} />}
        {panel?.tab === "pruning" && <PruningTab panel={panel} link={link} leaves={leaves} onLeaves={onLeaves} />}
        {panel?.tab === "score" && <ScoreTab panel={panel} />}
        {panel?.tab === "predict" && <PredictTab panel={panel} link={link} />}
        {panel?.tab === "rows" && <RowsTab panel={panel} link={link} />}
      </div>
    </aside>
  );
}
