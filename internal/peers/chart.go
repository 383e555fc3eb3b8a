package peers

import (
	"bytes"
	"errors"
	"fmt"
	"html"
)

// The chart's colors are legible on white and on black.
const bestPeerColor, baetylColor = "#2f81f7", "#9198a1"

type bar struct {
	label          string // of the operation, on its first bar
	caption, color string
	ratio          float64
}

// listBars returns each charted operation's lowest speedup over the best peer and, if that is
// another library, over Baetyl.
func listBars(rows []Row) (bars []bar) {
	for _, h := range headlines {
		group := selectRows(rows, h.operation)
		best := listSpeedups(group, func(r Row) Timing { return r.Best })
		if !h.inChart || len(best) == 0 {
			continue
		}
		bars = append(bars, bar{h.label, "the best peer, " + best[0].peer, bestPeerColor, best[0].ratio})
		if baetyl := listSpeedups(group, func(r Row) Timing { return r.Baetyl }); len(baetyl) > 0 && best[0].peer != baetylName {
			bars = append(bars, bar{"", baetylName, baetylColor, baetyl[0].ratio})
		}
	}
	return bars
}

// DrawChart returns an SVG bar chart of the main operations among rows.
func DrawChart(rows []Row) ([]byte, error) {
	bars := listBars(rows)
	if len(bars) == 0 {
		return nil, errors.New("no charted operation was timed")
	}
	const width, barPitch, groupGap, left, maxLength = 900, 20, 10, 280, 250
	const title = "Speedup over the best peer and over Baetyl: the lowest on any input"
	maxRatio := 0.0
	for _, b := range bars {
		maxRatio = max(maxRatio, b.ratio)
	}
	var body bytes.Buffer
	y := 32
	for _, b := range bars {
		if b.label != "" {
			y += groupGap
			fmt.Fprintf(&body, `<text x="%d" y="%d" text-anchor="end">%s</text>`+"\n", left-10, y+13, html.EscapeString(b.label))
		}
		length := max(1, int(maxLength*b.ratio/maxRatio))
		fmt.Fprintf(&body, `<rect x="%d" y="%d" width="%d" height="16" rx="2" fill="%s"/>`+"\n", left, y, length, b.color)
		fmt.Fprintf(&body, `<text x="%d" y="%d">%s %s</text>`+"\n", left+length+8, y+13, formatRatio(b.ratio), html.EscapeString(b.caption))
		y += barPitch
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="sans-serif" font-size="14" fill="#757d87">
<title>%s</title>
<text x="%d" y="22" font-weight="bold">%[3]s</text>
%[5]s</svg>
`, width, y+groupGap, title, left, body.Bytes()), nil
}
