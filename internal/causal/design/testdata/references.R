# Writes the two tables of this folder, and prints the figures that the tests pin. Run it here:
#   Rscript references.R [the folder of card.csv, fatalities.csv and castle.csv]
# The figures are those of ivreg 0.6.6, fixest 0.14.2 and did 2.5.1.
suppressMessages({ library(ivreg); library(fixest); library(did); library(sandwich) })
options(digits = 10)
set.seed(18)
show <- function(name, ...) cat(name, c(...), "\n")

n <- 160
school <- rep(1:20, each = 8)
x <- rnorm(n); hidden <- rnorm(n) + rnorm(20)[school]
offer <- rbinom(n, 1, plogis(x)); distance <- rnorm(n) + x / 2
judge <- sample(c("a", "b", "c", "d"), n, TRUE); town <- sample(c("p", "q", "r"), n, TRUE)
dose <- 1.5 * offer - distance + match(judge, letters) + x + hidden + rnorm(n)
iv <- data.frame(school, w = round(runif(n, 0.5, 3), 2), x = round(x, 2), town, offer, distance = round(distance, 2), judge,
                 dose = round(dose, 2), y = round(0.5 * dose + x + hidden + rnorm(n) * (1 + offer), 2))
write.csv(iv, "instruments.csv", row.names = FALSE, quote = FALSE)

two_stages <- function(name, model, v = vcovHC(model, type = "HC1")) show(name, coef(model)[2], sqrt(v[2, 2]))
two_stages("offer", ivreg(y ~ dose + x + town | offer + x + town, data = iv))
two_stages("judge", ivreg(y ~ dose + x | judge + x, data = iv))
two_stages("offer and distance", ivreg(y ~ dose + x | offer + distance + x, data = iv))
model <- ivreg(y ~ dose + x | distance + x, data = iv, weights = w)
two_stages("distance, weighted and clustered", model, vcovCL(model, cluster = ~school, type = "HC1"))
t_of <- function(left) { m <- lm(left ~ offer + x + town, iv); coef(m)[2] / sqrt(vcovHC(m, type = "HC1")[2, 2]) }
excess <- function(slope) abs(t_of(iv$y - slope * iv$dose)) - qt(0.975, n - 5)
centre <- coef(ivreg(y ~ dose + x + town | offer + x + town, data = iv))[2]
show("offer: F and Anderson-Rubin bounds", t_of(iv$dose)^2,
     uniroot(excess, c(-50, centre), tol = 1e-12)$root, uniroot(excess, c(centre, 50), tol = 1e-12)$root)

units <- 60
panel <- expand.grid(year = 2001:2005, firm = 1:units)
size <- rnorm(units); start <- ifelse(runif(units) < plogis(size + 0.7), sample(2003:2005, units, TRUE), 0)
panel <- within(panel, {
  w <- round(runif(units, 0.5, 3), 2)[firm]; size <- round(size, 2)[firm]; region <- (firm - 1) %/% 4
  policy <- as.integer(start[firm] > 0 & year >= start[firm])
  x <- round(rnorm(length(firm)), 2); price <- round(x + size + rnorm(length(firm)), 2)
  y <- round(2 * size + size * (year - 2001) / 3 + policy * (1 + year - start[firm]) - price / 2 + x / 2 + rnorm(length(firm)), 2)
  seen <- rbinom(length(firm), 1, 0.75)
})
write.csv(panel, "panel.csv", row.names = FALSE, quote = FALSE)

fixed <- function(name, model) show(name, coef(model)[1], se(model)[1], unlist(confint(model)[1, ]))
fixed("price", feols(y ~ price + x | firm + year, panel, cluster = ~firm))
fixed("price, unbalanced and weighted", feols(y ~ price + x | firm + year, panel[panel$seen == 1, ], cluster = ~firm, weights = ~w))
fixed("price, by region", feols(y ~ price | firm + year, panel, cluster = ~region))
fixed("price by x", feols(y ~ 1 | firm + year | price ~ x, panel, cluster = ~firm))

group_time <- function(name, data, outcome = "y", time = "year", unit = "firm", policy = "policy", ...) {
  data$start <- ave(ifelse(data[[policy]] > 0, data[[time]], Inf), data[[unit]], FUN = min)
  data$start[is.infinite(data$start)] <- 0
  cells <- suppressWarnings(att_gt(outcome, time, unit, "start", data = data, control_group = "notyettreated", bstrap = FALSE, cband = FALSE, ...))
  simple <- aggte(cells, "simple"); events <- aggte(cells, "dynamic")
  show(name, simple$overall.att, simple$overall.se)
  print(cbind(events$egt, events$att.egt, events$se.egt))
}
group_time("policy", panel)
group_time("policy, weighted, given size", panel, xformla = ~size, weightsname = "w")
group_time("policy, all adopt", panel[start[panel$firm] > 0, ])

for (studies in commandArgs(TRUE)) {
  study <- function(name) read.csv(file.path(studies, paste0(name, ".csv")))
  two_stages("card", ivreg(lwage ~ . - nearc4 | . - educ, data = study("card")))
  fixed("fatalities", feols(rate ~ beertax | state + year, study("fatalities"), cluster = ~state))
  group_time("castle", study("castle"), "l_homicide", "year", "sid", "post")
}
