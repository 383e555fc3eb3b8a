package workload

import (
	"errors"
	"io/fs"
	"strings"
)

const reportSuffix = ".report.json"

// Load reads the workloads at the top of fsys, in order of name. Each is three
// files: NAME.report.json, NAME.next-report.json and NAME.desire.json.
func Load(fsys fs.FS) ([]Workload, error) {
	entries, err := fs.ReadDir(fsys, ".")
	if err != nil {
		return nil, err
	}
	var all []Workload
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), reportSuffix)
		if !ok {
			continue
		}
		report, reportErr := fs.ReadFile(fsys, entry.Name())
		nextReport, nextErr := fs.ReadFile(fsys, name+".next-report.json")
		desire, desireErr := fs.ReadFile(fsys, name+".desire.json")
		if err := errors.Join(reportErr, nextErr, desireErr); err != nil {
			return nil, err
		}
		all = append(all, Workload{Name: name, Report: report, NextReport: nextReport, Desire: desire})
	}
	if len(all) == 0 {
		return nil, errors.New("no file named NAME" + reportSuffix)
	}
	return all, nil
}
