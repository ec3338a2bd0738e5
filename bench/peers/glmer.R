# Times lme4's maximum likelihood fit of random intercepts, on the CSV rows of standard input.
suppressPackageStartupMessages(library(lme4))
rows <- read.csv(file("stdin"))
fit <- function() glmer(y ~ x + (1 | group), rows, family = binomial)
seconds <- min(replicate(5, system.time(fit())[["elapsed"]]))
cat(sprintf('{"peer": "lme4", "seconds": %g}\n', seconds))
