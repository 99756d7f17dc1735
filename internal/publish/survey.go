package publish

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	// partCount is into how many parts the buckets are grouped. A changed row has the rest of its part compared too.
	partCount = 1 << 12
	// partBytes holds a part's number and its hash.
	partBytes = 2 + 8
)

// survey sums up the stored tables, by name. Two surveys tell which parts of which tables changed between them.
type survey map[string]tableDigest

type tableDigest struct {
	// Stamp stays the same for as long as the rest need not be worked out again.
	Stamp string
	// Modeled sums up the columns that models read, so that a repository's new star is no reason to compare them.
	Modeled uint64
	// Parts sums up all columns, in partBytes for each part that has rows.
	Parts []byte
}

// takeSurvey reads only the tables that were written since an earlier one.
func takeSurvey(ctx context.Context, lease *warehouse.Lease, inputs []input, earlier survey) (survey, error) {
	names := make([]string, len(inputs))
	for i, in := range inputs {
		names[i] = in.name
	}
	stamps, err := lease.Stamps(ctx, names)
	if err != nil {
		return nil, err
	}
	taken := survey{}
	for _, in := range inputs {
		digest := tableDigest{Stamp: digestOf(stamps[in.name], in.digestQuery)}
		if earlier[in.name].Stamp == digest.Stamp {
			digest = earlier[in.name]
		} else if err := digest.read(ctx, lease, in.digestQuery); err != nil {
			return nil, fmt.Errorf("look for changes in %s: %w", in.name, err)
		}
		taken[in.name] = digest
	}
	return taken, nil
}

func digestOf(texts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(texts, "\x00"))))
}

func (d *tableDigest) read(ctx context.Context, lease *warehouse.Lease, query string) error {
	parts, err := warehouse.Select[struct {
		Number  uint16 `db:"part"`
		Whole   uint64 `db:"whole"`
		Modeled uint64 `db:"modeled"`
	}](ctx, lease, query)
	for _, part := range parts {
		d.Modeled += part.Modeled
		d.Parts = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint16(d.Parts, part.Number), part.Whole)
	}
	return err
}

// changedParts gives, in order, the parts in which any of these tables differs from an earlier survey.
func (s survey) changedParts(earlier survey, tables []string) []uint16 {
	changed := map[uint16]bool{}
	for _, name := range tables {
		if slices.Equal(s[name].Parts, earlier[name].Parts) {
			continue
		}
		before, now := earlier[name].hashes(), s[name].hashes()
		for part := range uint16(partCount) {
			if before[part] != now[part] {
				changed[part] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(changed))
}

func (d tableDigest) hashes() *[partCount]uint64 {
	var hashes [partCount]uint64
	for rest := d.Parts; len(rest) >= partBytes; rest = rest[partBytes:] {
		hashes[binary.BigEndian.Uint16(rest)%partCount] = binary.BigEndian.Uint64(rest[2:])
	}
	return &hashes
}
