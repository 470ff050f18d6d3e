format: 1
description: Scores how early a column's name sounds. Give it partly labelled tables with --prior.
architecture: names
prior: real # the folder of partly labelled cases that models/pairnet/labels.jsonl describes
steps: 300
optimizer: {rate: 0.05}
network:
  penalty: 0.4
  # Words that say nothing. They get no weight, whatever the tables show.
  ignored: >-
    var variable vars col column cols feature feat attr attribute unnamed untitled dim component comp pc factor
    node item value val data series signal ch nr no foo bar baz qux alpha beta gamma delta epsilon
    zeta eta theta iota kappa lambda mu nu xi omicron rho sigma tau upsilon phi chi psi omega aa bb cc dd xx yy zz
    one two three four five six seven eight nine ten of the and or in on to for with by is has de la el du der die das
    spalte colonne columna coluna colonna variabile variavel
  # Model-labelled names, by stage. Earliness is where a stage's words start, in log-odds.
  # An item holds related words, which share what the tables teach about any of them.
  # Marks, such as pre and post, count in full however long the name is. Write a phrase as one word.
  stock:
    - stage: fixed at birth
      earliness: 4
      words:
        - sex gender male female woman women man men boy boys girl girls fem masculine feminine sexo sexe geschlecht sesso geslacht kon
          kjonn plec pohlavi genero genre mujer hombre femme homme weiblich mannlich feminino masculino femenino cinsiyet kelamin
          sukupuoli пол стать 性别 性別 성별 sexuality
        - age ages aged agegroup agegrp agecat ageyears ageyrs agemonths agesq elderly older senior edad idade alter leeftijd alder wiek
          vek lebensalter altersgruppe yas umur usia ika возраст вік 年龄 年齢 나이 연령 adult juvenile infant teen adolescent youth young
        - race racial ethnic ethnicity ethnie black white hispanic hisp latino latina asian caucasian african afam nonwhite minority
          indigenous aboriginal maori caste tribe ancestry raza raca etnia 民族 种族 eth
        - birthyear yearofbirth yob dob birthdate born birthday cohort birthcohort generation birthplace birthorder firstborn twin
          nacimiento nascimento naissance geburtsjahr geburtsdatum geboortejaar nascita рождения 出生
        - nationality native nativity immigrant immig foreign foreignborn migrant origin citizen citizenship mothertongue nacionalidad
          nationalite herkunft
        - genotype geno allele snp haplotype mutation mutant wildtype knockout transgenic genetic polygenic apoe brca hla karyotype
          zygosity bloodtype bloodgroup handedness genotipo genotyp 基因型
        - species spp genus taxon subspecies breed strain cultivar variety hybrid clone provenance ecotype accession sire dam lineage
          pedigree especie espece specie sorte rasse variedad variete soort вид сорт 品种 物种 gen
        - famhist familyhistory hereditary heredity congenital inherited
        - males females sexes ismale isfemale
        - agegp agecl ageclass agerange ageband ageyr agedays agemo agedx ageentry ageatdiagnosis lifestage
        - nonhispanic aframer africanamerican nativeamerican islander multiracial skincolor eyecolor haircolor morph
        - varieties cultivars genotypes strains breeds popn
    - stage: set by design
      earliness: 2.5
      words:
        - treatment treat treated trt tx rx arm intervention placebo control ctrl sham regimen protocol therapy tratamiento tratamento
          traitement behandlung trattamento behandeling behandling leczenie лечение 治疗 处理 治療 치료
        - assigned assignment assign randomized randomised randomization random allocation allocated lottery voucher offered invited
          encouragement eligible eligibility instrument
        - group grp condition cond variant version experiment experimental manipulation stimulus stim prime priming cue frame framing
          scenario vignette task instruction grupo groupe gruppe gruppo groep bedingung группа 组别
        - dose dosage dosis dosierung dosaggio dosering drug vaccine supplement supp dilution inoculum inoculation доза 剂量
        - block blk blocks rep replicate replication plot subplot row batch lot tray plate bench pen cage tank chamber litter stratum
          strata run bloque bloc parcela parcelle wiederholung repeticion
        - fertilizer fertiliser fert nitrogen nitro phosphate potash manure compost lime irrigation irrigated irrig watering tillage
          spacing mulch herbicide pesticide insecticide fungicide spray sowing sown planting planted seeding pruning rootstock rotation
          grazing shade fertilizante abono riego adubo engrais dunger dungung bewasserung удобрение 施肥 灌溉
        - setting setpoint config configuration mode method technique procedure algorithm design recipe formulation catalyst additive
          coating material alloy machine operator tool device supplier
        - rater observer interviewer examiner judge assessor experimenter enumerator lab laboratory
        - cause exposure exposed input predictor driver trigger causa ursache exposicion exposition
        - treatments trtmt trtgrp interv arms conditions groups grouping
        - doses dosed ldose logdose ppm
        - nrate prate krate fertilisation fertilization inoculated fumigant sprayed thinning cultivation rowspacing plantdate sowdate
          harvestdate seedrate wholeplot mainplot splitplot pot greenhouse
        - contrast congruent congruency incongruent distractor setsize soa luminance modality feedback reward incentive treatmentgroup
          counterbalance listtype wordtype
        - instrumenttype assay kit reagent solvent electrode furnace oven mold mould nozzle
    - stage: time and place
      earliness: 2.5
      words:
        - year yr yrs years decade century era epoch period wave round edition vintage ano anio annee jahr anno jaar rok yil tahun год
          рік 年份 年度 연도 trend
        - month mon mth season seasonal quarter qtr spring summer autumn fall winter january february march april june july august
          september october november december mes mois monat mese maand estacion saison jahreszeit stagione trimestre месяц сезон 月份 季节
        - date weekday weekend dayofweek dow holiday workingday monday tuesday wednesday thursday friday saturday sunday doy julian
          fecha datum wochentag feiertag festivo дата 日期 星期
        - day week wk hour timepoint timeofday night morning evening daytime visit session trial occasion phase semester jour giorno dag
          semana semaine woche hora heure stunde день неделя
        - region state province county district country nation continent territory prefecture municipality canton borough zone zip
          zipcode postcode pais pays land paese regione regiao provincia estado bundesland departement departamento comuna municipio
          gemeente kraj страна регион область 地区 省份 国家 地域 지역
        - site location loc place station center centre clinic hospital campus facility plant branch island lake river stream watershed
          catchment transect habitat biome locality sitio lugar lieu standort ort luogo место 地点
        - city town village urban rural suburban metro metropolitan smsa msa neighborhood neighbourhood residence ciudad cidade ville
          stadt citta stad urbano город 城市
        - north south east west northeast northwest southeast southwest midwest central southern northern western eastern pacific
          coastal coast inland landlocked tropical norte sur nord sud
        - latitude lat longitude lon lng easting northing latitud longitud breitengrad широта долгота 纬度 经度 xcoord ycoord coord
        - altitude alt elevation elev slope aspect terrain topography ruggedness geology bedrock depth altitud hohenlage meereshohe
          tiefe profundidad profondeur глубина 海拔
        - fyear cyear calendar fiscal syear schoolyear academicyear yearid timestamp datetime hourofday dayofyear dayofmonth postwar
        - followupmonth periods cycle trials weeknum daynum
        - states regions counties countries fips tract commune parish ward precinct constituency subregion africa europe asia america
          oecd usa
        - sites locations farm orchard forest reef pond beach estuary bay basin valley mountain mountains plain desert park reserve
          colony nest quadrat venue stadium airport port store outlet
    - stage: background
      earliness: 1.5
      words:
        - mother mothers mom mum maternal moth father fathers dad paternal fath parent parents parental grandparent meduc feduc momed
          daded medu fedu madre padre mae mere pere mutter vater eltern moeder vader мать отец 母亲 父亲 motheduc fatheduc
        - sibling siblings sibs brothers sisters childhood upbringing hermanos geschwister
        - education educ edu ed schooling educated degree diploma college university highschool bachelor masters phd graduate
          qualification literacy literate educacion educacao escolaridad escolaridade estudios etudes diplome bildung ausbildung
          schulabschluss istruzione opleiding utbildning wyksztalcenie egitim pendidikan образование освіта 教育 学历 学歴 학력
        - religion relig catholic protestant muslim jewish christian hindu denomination language lang english bilingual religiao idioma
          langue sprache
        - ses socioeconomic deprivation disadvantaged background class estrato
        - height ht hgt stature tall altura estatura talla taille grosse groesse korpergrosse altezza lengte wzrost рост 身高 身長
        - type kind category cat brand make maker manufacturer model style format platform tipo typ marca marque marke hersteller modelo
          modele категория тип 类型 品牌
        - industry sector ownership public private nonprofit charter department dept division discipline major league conference
          position industria branche secteur отрасль 行业
        - soil clay sand silt loam texture substrate drainage landuse suelo boden почва 土壤
        - rain rainfall precipitation precip prcp ppt snow snowfall drought monsoon storm weather climate lluvia chuva precipitacion
          precipitacao pluie regen niederschlag pioggia neerslag wetter clima meteo осадки 降水 降雨 天气
        - sun sunshine sunlight solar radiation irradiance insolation daylight daylength photoperiod light uv cloud cloudy clouds luz
          soleil sonne sonnenschein licht 光照
        - temperature temp tmax tmin tmean tavg ambient frost temperatura temperatur temperatuur температура 温度 气温 気温 기온
        - wind windspeed gust humidity humid dewpoint tide viento vento vent humedad umidade humidite luftfeuchtigkeit ветер влажность
          湿度 风速
        - distance dist proximity near nearest remoteness distancia entfernung distanza afstand расстояние 距离
        - area acres acreage hectares lotsize sqft sqm footage surface superficie flache wohnflache oppervlakte площадь 面积
        - rooms bedrooms bedroom beds bathrooms baths bath stories storeys floors floor garage basement fireplace pool balcony garden
          driveway built yearbuilt habitaciones quartos zimmer baujahr pieces комнат
        - engine cylinders cyl displacement disp transmission gears drivetrain doors seats turbo wheelbase carat cut clarity cilindros
          hubraum motor
        - population pop inhabitants residents populacao poblacion einwohner bevolkerung popolazione bevolking население 人口
        - law policy reform regulation mandate ban legislation rule regime tariff quota subsidy minwage ley loi gesetz politica 政策
        - personality extraversion neuroticism openness conscientiousness agreeableness temperament trait iq intelligence ability
          aptitude afqt
        - gestation gestational gest preterm premature parity gravidity birthweight bwt bw
        - momage dadage mage fage motherage fatherage momeduc dadeduc pared parented parentinc famstruct broken intact orphan
        - schooltype hsgrad highschoolgrad somecollege postgrad yearsofeducation yearsschooling tertiary secondary primary vocational
          illiterate
        - legalorigin colonial democracy polity institutions
        - studio director publisher author sequel mpaa console carrier airline cuisine
        - frontage lotarea livingarea waterfront aircon airconditioning heating zoning dwelling apartment detached
        - diesel petrol fueltype automatic mileage odometer curbweight
        - seed homeaway homefield opponent handed bats throws draft drafted
        - vegetationtype landcover treecover sediment fetch upstream watertemp airtemp sst enso elnino
    - stage: choices and exposures
      earliness: 0.5
      words:
        - smoke smoker smoking smokes smoked cigarettes cigs cig tobacco nicotine packs packyears vaping fuma fumador fumante tabaco
          tabaquismo fumeur tabac tabagisme rauchen raucher fumo fumatore roken курение 吸烟 喫煙 흡연
        - alcohol alc drink drinks drinking drinker beer wine liquor binge cannabis marijuana cocaine heroin coffee caffeine alkohol
          alcool алкоголь 饮酒 飲酒 음주
        - diet dietary intake nutrition food feed ration meal meals breakfast fruit vegetables meat salt sugar fiber fibre vitamin
          breastfed breastfeeding dieta ernahrung alimentation alimentacion питание 饮食
        - exercise activity active physical sedentary sport sports fitness steps walking workout gym ejercicio exercicio actividad
          bewegung exercice 运动 運動 운동
        - study studying studytime homework attendance attend practice preparation prep tutoring coaching training trained course
          lessons effort estudio lernzeit formation formacion capacitacion treinamento schulung обучение 学习 培训
        - program programme participation participant participate enrolled enrollment enrolment member membership adopted adoption
          scholarship grant aid programa
        - married marital marriage marr single divorced widowed separated spouse partner husband wife cohabiting casado civil
          verheiratet familienstand marie брак 婚姻
        - children child kids kid nchild dependents household hhsize famsize family hijos filhos enfants kinder figli kinderen hogar
          haushalt menage дети 子女
        - experience exper exp tenure seniority veteran experiencia erfahrung berufserfahrung esperienza ervaring antiguedad anciennete
          стаж опыт 经验 工龄
        - occupation occ occup job profession career role title manager professional clerical manual bluecollar whitecollar union
          selfemployed fulltime parttime shift ocupacion profissao beruf metier lavoro beroep профессия 职业
        - advertising advert ads ad adspend marketing campaign promotion promo discount coupon display tv radio newspaper email mailing
          impressions publicidad publicidade publicite werbung pubblicita reclame descuento desconto rabatt remise реклама скидка 广告 折扣
          広告
        - budget funding investment invest capital assets equipment labor labour staff staffing employees workers teachers capacity
          resources rnd presupuesto inversion investimento investition investissement инвестиции 投资 预算
        - tax taxes taxrate duty fee fees toll interest impuesto imposto steuer impot zins налог 税率
        - medication meds medicine statin aspirin antibiotic antibiotics steroid steroids chemo chemotherapy radiotherapy surgery
          operation transplant anesthesia anaesthesia vaccinated vaccination contraceptive hormone screening medicamento medikament
          chirurgie cirugia 手术 用药
        - insurance insured medicaid medicare coverage plan contract subscription tier seguro versicherung assurance 保险
        - size scale dimension thickness gauge tamano tamanho размер 规模
        - load traffic requests qps rps workload users arrivals throughput concurrency threads deploy deployment release carga нагрузка
          负载 流量
        - speed velocity rpm throttle voltage force torque angle pressure flow feedrate power horsepower hp velocidad velocidade vitesse
          geschwindigkeit druck presion pressao pression spannung скорость давление 速度 压力 电压
        - pollution pollutant particulate pm ozone smog noise lead arsenic radon asbestos contamination nutrient nutrients salinity ph
          moisture water contaminacion feinstaub 污染
        - cement slag ash aggregate ingredient mixture curing concentration conc
        - minutes played games starts attempts atbats innings possession usage use
        - history hist comorbidity comorbidities charlson chronic preexisting underlying antecedentes vorerkrankung 病史
        - difficulty complexity frequency familiarity wordlength duration
        - smokers nonsmoker exsmoker smokestatus cigarette cigsperday snus
        - drinkers drunk alcoholic drugs druguse
        - calories kcal carbs carbohydrate snack soda fastfood fish dairy
        - seatbelt helmet airbag condom sunscreen mask handwashing
        - tutor classsize stratio pupils enrol enroll preschool kindergarten headstart daycare
        - betablocker metformin warfarin heparin diuretic dialysis stent bypass cabg catheter intubation transfusion adjuvant
        - lobbying endorsement incumbent incumbency contact canvass mailer reminder nudge
    - stage: states between
      earliness: 0
      words:
        - weight wt wgt mass bodyweight bodymass peso poids gewicht vikt waga kilo berat вес масса 体重 重量 체중 bodywt
        - bmi obese obesity overweight waist hip adiposity bodyfat fat skinfold imc obesidad имт
        - length len width diameter diam dbh girth circumference wing tail tarsus beak bill skull head chest longueur lange breite largo
          ancho comprimento длина 长度
        - bloodpressure bp sbp dbp systolic diastolic sys map hypertension htn hypertensive pulse heartrate hr blutdruck hipertension
          tension 血压 血圧 혈압
        - cholesterol chol ldl hdl triglycerides trig lipid glucose gluc glu insulin hba creatinine creat albumin bilirubin bili
          hemoglobin haemoglobin hgb hb hematocrit platelets wbc rbc crp ferritin cortisol testosterone serum plasma urine egfr gfr urea
          sodium calcium colesterol glucosa glicose glycemie blutzucker cholesterin холестерин глюкоза 血糖 胆固醇
        - biomarker marker expression protein antibody titer titre viral cytokine enzyme metabolite receptor psa
        - stage tumor tumour nodes histology lesion severity ascites edema diabetes diabetic diab asthma copd arthritis frailty 糖尿病
        - income inc earnings earn wealth savings networth faminc hhinc poverty poor ingreso ingresos renda rendimento revenu revenus
          einkommen reddito inkomen inkomst dochod gelir pendapatan доход 收入 所得 年収 소득
        - employed employment employ emp unemployed unemployment unemp working work hours retired laborforce lfp empleo desempleo
          emprego emploi chomage arbeitslos erwerbstatig безработица 就业 失业
        - gdp gnp gni gdppc inflation cpi exports imports trade debt deficit money exchange pib bip ввп
        - homeowner owner own owns housing home car vehicle mortgage loan credit balance leverage prestamo kredit 贷款
        - sleep stress fatigue motivation engagement confidence efficacy esteem support loneliness coping sueno sono sommeil schlaf
          estres estresse сон стресс 睡眠
        - attitude attitudes belief beliefs opinion ideology liberal conservative party democrat republican partisan trust knowledge
          awareness perceived perception concern preference
        - visits clicks views pageviews sessions leads signups downloads installs opens cart visitors customers footfall visitas
          besucher 点击 访问 trips
        - cpu memory mem queue utilization utilisation cache disk connections backlog vibration current
        - leaf leaves soilmoisture soilwater leafarea canopy root roots shoot stem tillers flowers flowering chlorophyll photosynthesis cover vegetation ndvi runoff
          discharge evaporation oxygen turbidity
        - shots passes hits assists rebounds turnovers yards walks strikeouts tackles fouls saves steals
        - mediator intermediate adherence compliance uptake received
        - weights bwgt liveweight carcass
        - lengths widths forklength svl wingspan wingchord culmen flipper femur humerus sepal petal
        - sysbp diabp syst diast bpsys bpdia restbp
        - totchol hdlc ldlc trigs fbs fpg glyhb ast alp sgot alkphos protime copper potassium lactate troponin bnp tsh
        - ecog karnofsky karno nyha apache sofa gcs asa gleason metastasis
        - hhincome familyincome pcinc percapitaincome medinc assetsowned
        - reserves interestrate tbill
    - stage: outcomes
      earliness: -1.5
      words:
        - wage wages lwage salary sal pay paid compensation bonus salario sueldo salaire lohn gehalt stipendio loon salaris maas gaji
          зарплата 工资 薪资 給与 임금
        - price prices saleprice rent fare premium valuation worth appraisal precio preco prix preis prezzo prijs pris cena fiyat harga
          miete alquiler loyer цена 价格 房价 価格 가격
        - cost costs charges expense expenses expenditure expend spending spend spent consumption payment amount tip costo coste custo
          cout kosten gasto gastos ausgaben depenses consumo verbrauch consommation расходы стоимость 费用 成本 消费 charge
        - sales sold revenue revenues turnover orders bookings purchases demand gross boxoffice receipts units quantity qty rentals
          ridership ventas vendas ventes umsatz absatz vendite omzet verkoop receita demanda nachfrage продажи выручка 销量 销售 売上 매출
        - score scores grade grades gpa marks mark exam test quiz achievement attainment performance perf math maths reading read
          writing science verbal proficiency nota notas puntaje puntuacion calificacion punkte punktzahl leistung voto punteggio cijfer
          desempeno desempenho оценка балл 成绩 分数 得分 成績 점수 scr
        - rating ratings rated stars review reviews satisfaction satisfied nps evaluation eval quality liking popularity likes shares
          citations satisfaccion satisfacao zufriedenheit bewertung calidad qualidade qualite qualitat qualita качество рейтинг 满意度 评分
          质量
        - depression depressed depress anxiety distress cesd bdi phq ptsd burnout mood happiness happy wellbeing qol health cognition
          cognitive mmse disability functioning salud saude sante gesundheit felicidad ansiedad здоровье 健康 抑郁
        - pain symptom symptoms fever cough nausea vomiting headache dyspnea rash bleeding seizures wheeze fev fvc dolor douleur schmerz
          schmerzen dolore fiebre febre боль 疼痛 症状
        - disease illness sick ill cancer chd cvd cad stroke infarction mi attack dementia infection infected sepsis pneumonia fracture
          diagnosis diagnosed case cases incidence prevalence morbidity positive malignant enfermedad doenca maladie krankheit
          erkrankung malattia ziekte diagnostico infarto krebs болезнь диагноз 疾病 患病
        - growth grown gain biomass abundance richness diversity count counts density catch fecundity eggs clutch offspring seeds
          hatched germination germinated emergence crecimiento crescimento croissance wachstum crescita groei biomasa 生长 增长 volume
          dryweight drymatter
        - accuracy correct errors error mistakes recall rt reaction latency responsetime delay wait waiting timeout timeouts downtime
          runtime elapsed retraso verspatung retard latenz fehler errores задержка 延迟
        - strength hardness wear roughness purity efficiency mpg economy emissions emission acceleration absorbance resistance viscosity
          festigkeit resistencia прочность 强度 效率
        - crime crimes murder homicide violent robbery burglary theft assault arrests arrested accidents accident crashes crash injuries
          injury injured claims claim complaints incidents damage delitos unfall unfalle accidentes 事故 犯罪
        - vote votes voted voting turnout voteshare approval donation donated votos stimmen 投票
        - points pts goals runs wins losses rank ranking standing medals medal finish margin goles tore puntos buts
        - stay los lengthofstay hospitalization hospitalized hospitalisation admission admissions icu ventilation absences absent
          absenteeism estancia verweildauer 住院
        - returns productivity output production produced produccion producao produktion производство 产出
        - hourlywage logwage lnwage lsalary hrwage
        - lprice logprice lnprice listprice sellingprice medv resale bid
        - testscr testscore mathscore readscore posttestscore examscore finalgrade gradrate passrate
        - doctorvisits docvis consultations prescriptions hospdays ervisits
        - hamd hads stai sadness anger aggression misconduct wellness lifesat
        - lesions tumors tumours polyps caries decayed ulcer anemia anaemia stunted stunting wasting diarrhea diarrhoea malaria hiv tb
          influenza flu covid parasites infestation blight rust scab defoliation
        - seedlings sprouts fruits pods bolls ears tubers kernels spikes nodules larvae nymphs aphids insects beetles fledged fledglings
          recruits recruitment littersize caught captured detected detections presence occupancy sightings
        - ncorrect nerrors misses falsealarms recalled recognition fixation fixations readingtime rts dprime
        - cracks crack leaks leak breaks breakage corrosion deflection deformation shrinkage porosity conversionrate
        - murders homicides rapes robberies burglaries larceny crimerate crmrte offenses offences convictions incarcerated incarceration
          prisoners
        - pointdiff goaldiff winpct wpct grossing
    - stage: final results
      earliness: -3
      words:
        - outcome outcomes result results response resp responder endpoint effect consequence target label resultado resultat ergebnis
          risultato uitkomst wynik sonuc hasil desfecho respuesta resposta reponse результат исход 结果 结局 結果 결과
        - death deaths dead died deceased mortality mort fatal fatalities fatality killed lethal suicide muerte muertes fallecido
          mortalidad morte obito mortalidade deces mortalite tod verstorben gestorben sterblichkeit decesso overleden sterfte zgon olum
          смерть смертность 死亡 사망
        - survival survived survive surv survivor alive lifespan longevity lifetime expectancy lifeexp futime supervivencia sobrevivio
          sobrevida survie uberleben uberlebt sopravvivenza overleving выживаемость 生存 存活 寿命
        - status event censored censor cens censoring
        - relapse recurrence recur remission progression recovery recovered cure cured healed healing improved improvement readmission
          readmitted complication complications adverse toxicity rejection recaida recuperacion rezidiv genesung heilung guerison
          рецидив 复发 康复
        - yield yields yld harvest harvested harv grain crop milk rendimiento cosecha colheita produtividade rendement recolte ertrag
          ernte resa raccolto opbrengst plon урожай урожайность 产量 収量 수확량
        - profit profits profitability roi roa roe dividend loss ganancia beneficio lucro benefice gewinn profitto winst zysk прибыль 利润
          利益
        - churn churned attrition exited retention retained renewal renewed cancelled canceled cancellation dropout quit conversion
          converted purchased bought subscribed abandono kundigung отток 流失 转化
        - default defaulted delinquent delinquency bankrupt bankruptcy foreclosure fraud repaid recidivism rearrest impago mora ausfall
          дефолт 违约
        - success successful succeeded failure failed fail passed pass graduated completed completion defect defects defective scrap
          breakdown outage alarm alert exito sucesso succes erfolg bestanden aprobado fallo falla falha panne успех 成功 故障
        - win won winner victory elected champion playoffs award awarded prize ganador sieg 获胜
        - decision choice chosen chose verdict sentence convicted approved accepted admitted admit denied deny rejected hired promoted
          callback selected entscheidung решение
        - outcom responses responded depvar
        - dying deathrate infantmortality imr casualties perished drowned
        - survtime stime timetoevent timetodeath dfs pfs efs
        - relapsed recurred resolved cleared eradicated pregnant pregnancy conceived livebirth
        - yielded grainyield tonnage bushels
        - recid rearrested reoffend reoffended reconvicted
        - purchase buy buyer accept acceptance adopt switched takeup redeemed
        - graduation dropped expelled
        - approve granted sentenced guilty acquitted deathpenalty
    - stage: marks of before
      earliness: 1.5
      marks: true
      words:
        - baseline base bl basal initial init start starting begin beginning entry original orig inicial initiale anfang iniziale
          ausgangswert исходный 基线 初始
        - pre pretest pretreatment preop before prior previous prev past former earlier early first antes previo previa anterior avant
          vor vorher voor до 之前 前
        - lag lagged yesterday lastyear ever
        - birth prenatal natal geburt
    - stage: marks of after
      earliness: -1.5
      marks: true
      words:
        - post posttest posttreatment postop after later late subsequent next future tomorrow despues depois posterior apres nach
          nachher dopo после 之后 后 後
        - followup follow fu fup endline seguimiento seguimento suivi nachuntersuchung 随访
        - final end ending last exit finale ende eind итог 最终
        - change chg diff difference increase decrease reduction decline gained lost cambio variacion mudanca changement anderung
          veranderung изменение 变化
    - stage: plain words
      earliness: 0
      words:
        - total tot sum overall mean avg average median max maximum min minimum peak sd std
        - log ln sqrt sq squared scaled centered standardized norm adj raw
        - rate ratio percent percentage pct perc prop proportion share fraction index per capita tasa taxa taux anteil
        - level levels high low medium large small big long short
        - daily weekly monthly annual yearly hourly
        - kg lb lbs mg ml cm mm km usd eur dollars
        - 患者 客户 学生 是否 平均 总计 数量 比例
        - time times days weeks months seconds secs ms tiempo tempo temps zeit dauer время 时间
        - id code name flag dummy indicator
        - school student students teacher patient subject customer user firm company team player person respondent house body blood
          heart air energy life self net new other number num channel field
