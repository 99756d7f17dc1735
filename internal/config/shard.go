package config

import (
	"fmt"
	"strconv"
	"strings"
)

// MaxShards bounds how many collectors may share one job.
const MaxShards = 256

// Shard is one of Count shares of a job, with Index counted from 1. The zero value is the whole job.
type Shard struct{ Index, Count int }

// ParseShard reads I/N. Empty text means the whole job.
func ParseShard(text string) (Shard, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Shard{}, nil
	}
	first, second, _ := strings.Cut(text, "/")
	index, _ := strconv.Atoi(first)
	count, _ := strconv.Atoi(second)
	if index < 1 || index > count || count > MaxShards {
		return Shard{}, fmt.Errorf("--shard is %.40q: use I/N, such as 2/4, with I from 1 to N and N up to %d", text, MaxShards)
	}
	if count == 1 {
		return Shard{}, nil
	}
	return Shard{index, count}, nil
}

// Has reports whether a number falls to this shard.
func (s Shard) Has(n uint64) bool { return s.Count == 0 || n%uint64(s.Count) == uint64(s.Index-1) }

func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}
