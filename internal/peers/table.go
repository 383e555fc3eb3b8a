package peers

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

const missMarker = " **MISS**"

// missesTarget reports whether the row is below a target or exceeds its allocation limit.
func (r Row) missesTarget() bool {
	return r.computeRatio(r.Best) < r.Target || r.computeRatio(r.Baetyl) < r.BaetylTarget || r.exceedsAllocLimit()
}

func (r Row) exceedsAllocLimit() bool { return r.MaxAllocs > 0 && r.Allocs > r.MaxAllocs }

// FormatTable returns every row as a Markdown table, grouped by operation.
func FormatTable(rows []Row) string {
	table := `| Operation | Input | fleetspec | Best peer or baseline | Its time | Speedup | Speedup over Baetyl | Growth at 10x input | Allocations |
|---|---|--:|---|--:|--:|--:|--:|--:|
`
	missCount := 0
	for i, first := range rows {
		if len(selectRows(rows[:i], first.Operation)) > 0 {
			continue
		}
		group := selectRows(rows, first.Operation)
		for _, r := range group {
			allocs := strconv.Itoa(r.Allocs)
			if r.MaxAllocs > 0 {
				allocs += fmt.Sprintf(" (limit %d)", r.MaxAllocs)
			}
			if r.exceedsAllocLimit() {
				allocs += missMarker
			}
			if r.missesTarget() {
				missCount++
			}
			table += formatLine(r.Operation, r.Input, formatTime(r.Time), r.Best.Name, formatTime(r.Best.Time),
				r.formatSpeedup(r.Best, r.Target), r.formatSpeedup(r.Baetyl, r.BaetylTarget), r.formatGrowth(group), allocs)
		}
	}
	return fmt.Sprintf("%s\n%d of %d rows miss a target.\n", table, missCount, len(rows))
}

func selectRows(rows []Row, operation string) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Operation != operation })
}

func formatLine(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// formatSpeedup returns "" for a zero peer.
func (r Row) formatSpeedup(peer Timing, target float64) string {
	if peer.Name == "" {
		return ""
	}
	text := formatRatio(r.computeRatio(peer))
	if target > 0 {
		text += fmt.Sprintf(" (target %gx)", target)
	}
	if r.computeRatio(peer) < target {
		text += missMarker
	}
	return text
}

// formatGrowth compares r with the row of group that has one tenth of its size, if there is one.
func (r Row) formatGrowth(group []Row) string {
	for _, smaller := range group {
		if r.Size > 0 && 10*smaller.Size == r.Size {
			return fmt.Sprintf("%.1fx", float64(r.Time)/float64(smaller.Time))
		}
	}
	return ""
}

// formatRatio rounds down, so that a missed target never prints as met.
func formatRatio(ratio float64) string {
	decimals := 1
	if ratio < 1 {
		decimals = 2
	}
	scale := math.Pow10(decimals)
	const roundingError = 1e-9 // 0.29 * 100 is slightly below 29
	return fmt.Sprintf("%.*fx", decimals, math.Floor(ratio*scale+roundingError)/scale)
}

// formatTime gives three significant digits, or "" for zero.
func formatTime(d time.Duration) string {
	if d == 0 {
		return ""
	}
	value := float64(d)
	for _, unit := range []string{"ns", "µs", "ms"} {
		if value < 999.5 {
			return fmt.Sprintf("%.3g %s", value, unit)
		}
		value /= 1000
	}
	return fmt.Sprintf("%.3g s", value)
}
