SELECT quantile_cont(v, 0.5) AS p50, quantile_cont(v, 0.9) AS p90, quantile_cont(v, 0.99) AS p99
FROM (SELECT stars / greatest(1, (epoch_ms(now) - epoch_ms(created_at)) // 86400000) AS v FROM picked WHERE created_at IS NOT NULL)
