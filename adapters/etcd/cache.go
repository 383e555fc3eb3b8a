package etcd

import "sync"

// recordCache keeps parsed shadows, so that a read whose version is still current
// transfers only the liveness key. It evicts at random: nodes report in cycles,
// for which LRU would never hit once they exceed the limit.
type recordCache struct {
	maxBytes int

	mu        sync.Mutex
	byKey     map[string]record
	usedBytes int
}

// estimateMemory allows as much for the index of a document as for its text.
func estimateMemory(r record) int {
	return 512 + len(r.Key) + 2*(len(r.head)+r.Shadow.Desired.Content().Size()+r.Shadow.Reported.Content().Size())
}

func (c *recordCache) get(key string) (r record, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r, found = c.byKey[key]
	return r, found
}

// set replaces the entry of r.Key, or removes it if r does not exist.
func (c *recordCache) set(r record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.removeLocked(r.Key)
	size := estimateMemory(r)
	if !r.exists() || size > c.maxBytes {
		return
	}
	for key := range c.byKey {
		if c.usedBytes+size <= c.maxBytes {
			break
		}
		c.removeLocked(key)
	}
	c.byKey[r.Key] = r
	c.usedBytes += size
}

func (c *recordCache) remove(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.removeLocked(key)
}

func (c *recordCache) removeLocked(key string) {
	if r, found := c.byKey[key]; found {
		c.usedBytes -= estimateMemory(r)
		delete(c.byKey, key)
	}
}
