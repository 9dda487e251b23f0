"""Prints results as Markdown, ready for the docs."""


def table(title, header, rows):
    def cell(value):
        return f"{value:.4f}" if isinstance(value, float) else str(value)

    print(f"\n### {title}\n")
    for line in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(cell, line))} |", flush=True)
