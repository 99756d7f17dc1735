SELECT quantile_cont(v, 0.5) AS p50, quantile_cont(v, 0.9) AS p90, quantile_cont(v, 0.99) AS p99
FROM (SELECT stars / {age_days} AS v FROM picked)
