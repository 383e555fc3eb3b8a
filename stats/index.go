package stats

import "time"

// An Index stores samples in pages that each cover a span of time, so that a
// store can keep one record for each: inapi's PbStatsIndexList.
type Index struct {
	// IndexCycle is the span of a page in seconds; it counts as at least SampleCycle.
	IndexCycle uint32 `json:"index_cycle,omitempty,omitzero" toml:"index_cycle,omitempty" protobuf:"varint,1,opt,name=index_cycle,proto3"`
	// SampleCycle is the length of a bucket in seconds; 0 counts as 1.
	SampleCycle uint32 `json:"sample_cycle,omitempty,omitzero" toml:"sample_cycle,omitempty" protobuf:"varint,2,opt,name=sample_cycle,proto3"`
	// Items is in order of first sample. Pages stay until the caller removes them.
	Items []*Page `json:"items,omitempty" toml:"items,omitempty" protobuf:"bytes,3,rep,name=items,proto3"`

	times lookup[uint32, *Page]
}

// A Page is the samples of one span of an [Index]: inapi's PbStatsIndexFeed.
type Page struct {
	// Time is the span's end in Unix seconds.
	Time  uint32    `json:"time,omitempty,omitzero" toml:"time,omitempty" protobuf:"varint,1,opt,name=time,proto3"`
	Items []*Series `json:"items,omitempty" toml:"items,omitempty" protobuf:"bytes,2,rep,name=items,proto3"`

	names seriesLookup
}

// Key returns the time, for package keyed.
func (p *Page) Key() uint32 { return p.Time }

// NewIndex returns an empty index. The sample cycle is chosen as by [NewFeed],
// and the index cycle likewise from 1, 10 and 60 minutes, then raised to the
// sample cycle if that is longer.
func NewIndex(indexCycle, sampleCycle time.Duration) *Index {
	sample := selectCycle(sampleCycles, toSeconds(sampleCycle))
	return &Index{IndexCycle: max(selectCycle(indexCycles, toSeconds(indexCycle)), sample), SampleCycle: sample}
}

// Set is [Feed.Set] on the page that holds at. A sample is late only if its own
// page has a newer one, so earlier pages can still be filled.
func (x *Index) Set(name string, at time.Time, v int64) error {
	if err := x.set(name, at.Unix(), v); err != nil {
		return newSampleError(name, at.Unix(), err)
	}
	return nil
}

func (x *Index) set(name string, at, v int64) error {
	t, err := validateSample(at, v, x.SampleCycle)
	if err != nil {
		return err
	}
	end, err := bucketEnd(at, max(x.IndexCycle, x.SampleCycle))
	if err != nil {
		return err
	}
	page, stale := x.times.find(x.Items, end)
	isNew := page == nil
	if isNew {
		page = &Page{Time: end}
	}
	if err := writeSample(&page.Items, &page.names, name, sample{unixTime: at, end: t, cycle: x.SampleCycle, value: v}, replaceNewest); err != nil {
		return err
	}
	if isNew {
		x.Items = x.times.add(x.Items, page)
	} else if stale {
		x.times.rebuild(x.Items)
	}
	return nil
}

// Feed returns a copy of all pages as one feed, on which to run queries. Its
// series may be longer than [MaxPoints].
func (x *Index) Feed() *Feed {
	if x == nil {
		return nil
	}
	var all []*Series
	for _, page := range x.Items {
		if page != nil {
			all = append(all, page.Items...)
		}
	}
	f := &Feed{Cycle: x.SampleCycle, Items: groupByName(all)}
	return f.Clone()
}
