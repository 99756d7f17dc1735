package bench

import (
	"bytes"
	"testing"
)

const millionRepositoriesSQL = `
INSERT INTO scout.repositories (id, name, stars, forks, open_issues, contributors, readme_score, created_at)
SELECT 'R_kgDO' || left(md5(i::VARCHAR), 4) || lpad(i::VARCHAR, 6, '0'), 'owner-' || i % 9973 || '/repo-' || i, 50000 // (1 + hash(i) % 2000)::BIGINT, hash(i, 1) % 300, hash(i, 2) % 80,
	hash(i, 3) % 40, i % 6 / 5, TIMESTAMP '2026-06-01' - to_hours((hash(i, 4) % 40000)::BIGINT) FROM range(1000000) t(i);
INSERT INTO scout.repo_snapshots
SELECT id, TIMESTAMP '2026-05-24' + to_days(day::INTEGER), stars + day * (forks % 7), forks, open_issues FROM range(8) t(day), scout.repositories ORDER BY day`

// The target is 10 s and 2 GB.
func BenchmarkScore(b *testing.B) {
	w := filledWorkspace(b, millionRepositoriesSQL)
	for b.Loop() {
		output, used := w.run("scout", "score", "--as-of", yearsEnd, "--format", "csv")
		if !bytes.Contains(output, []byte("1000000")) {
			b.Fatalf("not all were scored: %s", output)
		}
		used.reportPeak(b)
	}
}
