group: CUE-LM
labels: {en: Labour market, fr: Marché du travail}
indicators:
  - code: CUE-LM1
    name: unemployment_rate
    labels: {en: Unemployment rate, fr: Taux de chômage}
    definition: >-
      Residents aged 15 and over who had no work in the reference period, were available and
      looked for it, as a share of the labour force (the employed and the unemployed), both sexes,
      from a census or the annual results of a labour force survey. Broad rates that add those who
      did not look, and counts of registered jobseekers, do not count.
    unit: "%"
    kind: rate
    formula: rate
    raw:
      rate: {unit: "%", about: unemployed people in the labour force aged 15 and over}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0.2, 50]
    note: >-
      Censuses and labour force surveys ask about work differently, and countries differ in
      whether subsistence farming is employment.
    standard: SDG 8.5.2; ISO 37120 economy
    terms:
      en: [unemployment rate, unemployed]
      fr: [taux de chômage, chômeurs]
      ar: [معدل البطالة, نسبة البطالة]
      pt: [taxa de desemprego, população desempregada]
      es: [tasa de desempleo, tasa de desocupación]
      vi: [tỷ lệ thất nghiệp, số người thất nghiệp]
      id: [tingkat pengangguran terbuka]
    tables:
      topic: [unemployed, labour_force]
      printed:
        - en: unemployment rate, rate of unemployment, official unemployment rate, unemp rate
          fr: taux de chômage
          es: tasa de desempleo, tasa de desocupación, tasa de desempleo abierto, tasa de paro
          pt: taxa de desemprego, taxa de desocupação
          ar: معدل البطالة, نسبة البطالة
          vi: tỷ lệ thất nghiệp
          id: tingkat pengangguran terbuka, TPT, tingkat pengangguran
      numerator:
        add: [unemployed]
      denominator:
        named: [labour_force]
        add: [employed, unemployed]
      others: [employed]
      never:
        - part_year
        - en: youth, expanded, broad, underemployment, registered jobseekers, long-term, graduates,
            dwellings
          fr: jeunes, élargi, sous-emploi, demandeurs d'emploi inscrits, longue durée, diplômés,
            logements
          es: juvenil, ampliada, subempleo, oculto, larga duración, viviendas
          pt: jovens, sentido lato, subemprego, inscritos, longa duração, domicílios
          ar: الشباب, العمالة الناقصة, المسجلين, حاملي الشهادات, المساكن
          vi: thanh niên, thiếu việc làm, trợ cấp, bảo hiểm thất nghiệp
          id: usia muda, setengah pengangguran, pencari kerja terdaftar
      ages: [15, null]

  - code: CUE-LM2
    name: labour_force_participation
    labels: {en: Labour force participation, fr: Taux d'activité}
    definition: >-
      Residents aged 15 and over who are employed or unemployed, as a share of all residents of
      that age, both sexes, from a census or the annual results of a labour force survey. Crude
      rates over the population of all ages do not count.
    unit: "%"
    kind: rate
    formula: rate
    raw:
      rate: {unit: "%", about: people aged 15 and over in the labour force}
    tiers: [city, district]
    bounds: [0, 100]
    band: [25, 92]
    note: >-
      Censuses and labour force surveys ask about work differently, and countries differ in
      whether subsistence farming is employment.
    terms:
      en: [labour force participation rate, economic activity rate]
      fr: [taux d'activité, taux de participation à la main-d'œuvre]
      ar: [معدل النشاط, معدل المساهمة في النشاط الاقتصادي]
      pt: [taxa de actividade, taxa de participação na força de trabalho]
      es: [tasa de participación global, tasa de participación laboral]
      vi: [tỷ lệ tham gia lực lượng lao động, tỷ lệ tham gia LLLĐ]
      id: [tingkat partisipasi angkatan kerja]
    tables:
      topic: [labour_force, inactive]
      printed:
        - en: labour force participation rate, labor force participation rate, LFPR,
            economic activity rate, activity rate
          fr: taux d'activité, taux net d'activité, taux de participation à la main-d'œuvre
          es: tasa de actividad, tasa global de participación, tasa de participación económica,
            tasa de participación laboral, TGP
          pt: taxa de actividade, taxa de atividade, taxa de participação na força de trabalho
          ar: معدل النشاط, معدل المشاركة في قوة العمل, معدل المساهمة في النشاط الاقتصادي,
            معدل المشاركة الاقتصادية
          vi: tỷ lệ tham gia lực lượng lao động
          id: tingkat partisipasi angkatan kerja, TPAK
      numerator:
        named: [labour_force]
        add: [employed, unemployed]
      denominator:
        named:
          - total
          - en: working-age population, population aged 15 and over, population 15 years and older
            fr: population en âge de travailler, population de 15 ans et plus
            es: población en edad de trabajar, PET, población de 15 años y más, P_12YMAS
            pt: população em idade de trabalhar, população em idade activa,
              população de 15 anos ou mais, PIA
            ar: السكان في سن العمل, السكان 15 سنة فأكثر, القوة البشرية
            vi: dân số từ 15 tuổi trở lên
            id: penduduk usia kerja, penduduk berumur 15 tahun ke atas
      others: [inactive]
      never:
        - part_year
        - en: crude, youth
          fr: taux brut, jeunes
          es: tasa bruta, juvenil
          pt: taxa bruta, jovens
          ar: الخام, الشباب
          vi: thanh niên
          id: usia muda
      ages: [15, null]

  - code: CUE-LM3
    name: women_employment_share
    labels: {en: Women's share of employment, fr: Part des femmes dans l'emploi}
    definition: >-
      Employed women aged 15 and over as a share of all employed residents of that age, in every
      sector and status, unpaid family workers included. Both figures come from the same census or
      labour force survey.
    unit: "%"
    kind: share
    formula: 100 * women / employed
    raw:
      women: {unit: people, about: employed women aged 15 and over}
      employed: {unit: people, about: all employed residents aged 15 and over}
    tiers: [city, district]
    bounds: [0, 100]
    band: [5, 65]
    terms:
      en: [employed females, employed population by sex]
      fr: [femmes actives occupées, population active occupée selon le sexe]
      ar: [المشتغلات, المشتغلون حسب النوع, النشيطون المشتغلون حسب الجنس]
      pt: [mulheres empregadas, população empregada por sexo]
      es: [mujeres ocupadas, población ocupada por sexo]
      vi: [lao động nữ có việc làm, lao động có việc làm theo giới tính]
      id: [perempuan bekerja, pekerja perempuan]
    tables:
      topic: [employed]
      printed:
        - en: female share of employment, women's share of employment, share of women in employment
          fr: taux de féminisation de l'emploi, part des femmes dans l'emploi
          es: participación de las mujeres en el empleo,
            porcentaje de mujeres en la población ocupada
          pt: participação das mulheres na população ocupada, proporção de mulheres no emprego
          ar: نسبة الإناث من المشتغلين, حصة النساء في التشغيل
          vi: tỷ trọng nữ trong lao động có việc làm
          id: persentase perempuan dalam penduduk bekerja
      numerator:
        raw: women
        named:
          - females
          - en: employed women, female workers, TOT_WORK_F
            fr: femmes occupées, actives occupées
            es: mujeres ocupadas, POCUPADA_F
            pt: mulheres ocupadas, mulheres empregadas
            ar: المشتغلات, العاملات
            vi: lao động nữ có việc làm
            id: pekerja perempuan
      denominator:
        raw: employed
        named: [employed, total]
      others: [males]
      never: [unemployed, inactive, homes, part_year]
      ages: [15, null]

  - code: CUE-LM4
    name: youth_neet_rate
    labels:
      en: "Young people not in employment, education or training"
      fr: "Jeunes ni en emploi, ni en études, ni en formation"
    definition: >-
      Residents aged 15 to 24 who are not in employment, education or training, as a share of all
      residents of that age, both sexes, from a census or the annual results of a labour force
      survey. Rates for other age ranges do not count.
    unit: "%"
    kind: rate
    formula: rate
    raw:
      rate: {unit: "%", about: people aged 15 to 24 not in employment or education or training}
    tiers: [city, district]
    bounds: [0, 100]
    band: [2, 65]
    standard: SDG 8.6.1
    terms:
      en: [NEET, "youth not in education, employment or training"]
      fr: [NEET, "ni en emploi, ni en études, ni en formation"]
      ar: [الشباب خارج التعليم والعمل والتدريب, لا يعملون ولا يدرسون ولا يتابعون أي تكوين]
      pt: [jovens que não estudam nem trabalham, jovens NEET]
      es: [jóvenes que no estudian ni trabajan, ninis]
      vi: [thanh niên không có việc làm và không tham gia học tập, tỷ lệ thanh niên NEET]
      id: [usia muda tidak sekolah bekerja atau mengikuti pelatihan]
    tables:
      printed:
        - en: NEET, NEET rate, not in employment education or training,
            not in education employment or training
          fr: NEET, ni en emploi ni en études ni en formation,
            ni en emploi ni en éducation ni en formation
          es: NINI, ni estudian ni trabajan, no estudian ni trabajan
          pt: nem-nem, não estudam nem trabalham, sem emprego e fora da educação ou formação, NEET
          ar: خارج دائرة التعليم والعمل والتدريب, لا يعملون ولا يدرسون ولا يتابعون أي تكوين
          vi: không có việc làm và không tham gia học tập hoặc đào tạo, NEET
          id: tidak sekolah bekerja atau mengikuti pelatihan, NEET
      never: [part_year]
      ages: [15, 24]

  - code: CUE-LM5
    name: informal_employment
    labels: {en: Informal employment, fr: Emploi informel}
    definition: >-
      Employed residents aged 15 and over whose main job is informal, as a share of all the
      employed, agriculture included, in one survey year. Informal jobs are those of employees
      without employer-paid social insurance, of owners of unregistered businesses and of unpaid
      family workers. Employment in the informal sector alone is a narrower figure and does not
      count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: employed people whose main job is informal}
    tiers: [city, district]
    bounds: [0, 100]
    band: [10, 98]
    standard: SDG 8.3.1
    terms:
      en: [informal employment, informality rate]
      fr: [emploi informel, taux d'informalité]
      ar: [العمالة غير الرسمية, التشغيل غير المنظم, الشغل غير المهيكل]
      pt: [emprego informal, taxa de informalidade]
      es: [empleo informal, tasa de informalidad]
      vi: [lao động có việc làm phi chính thức, tỷ lệ lao động phi chính thức]
      id: [pekerja informal, lapangan kerja informal]
    tables:
      topic: [employed]
      printed:
        - en: informal employment rate, informality rate, share of informal employment,
            proportion of informal employment
          fr: taux d'emploi informel, part de l'emploi informel, taux d'informalité
          es: tasa de informalidad laboral, tasa de informalidad, tasa de empleo informal,
            proporción de informalidad, TIL1
          pt: taxa de informalidade, taxa de emprego informal
          ar: نسبة العمالة غير الرسمية, نسبة التشغيل غير المنظم
          vi: tỷ lệ lao động có việc làm phi chính thức, tỷ lệ lao động phi chính thức
          id: proporsi lapangan kerja informal, persentase pekerja informal
      numerator:
        named:
          - en: informal, informal employment, informally employed
            fr: informel, emploi informel
            es: informal, empleo informal, ocupados informales
            pt: informal, emprego informal, trabalhadores informais
            ar: غير رسمي, العمالة غير الرسمية, غير منظم
            vi: phi chính thức, việc làm phi chính thức
            id: informal, pekerja informal, kegiatan informal
      denominator:
        named: [employed, total]
      others:
        - en: formal, formal employment
          fr: formel, emploi formel
          es: formal, empleo formal
          pt: formal, emprego formal
          ar: رسمي, منظم
          vi: chính thức
          id: formal, pekerja formal
      never:
        - part_year
        - en: informal sector, private informal, non-agricultural, informal dwelling
          fr: secteur informel, non agricole
          es: sector informal, no agropecuario, no agrícola
          pt: sector informal, setor informal, não agrícola
          ar: القطاع غير الرسمي, غير الزراعي
          vi: khu vực phi chính thức, phi nông nghiệp
          id: sektor informal, non pertanian
      ages: [15, null]

  - code: CUE-LM6
    name: manufacturing_employment
    labels: {en: Employment in manufacturing, fr: Emploi manufacturier}
    definition: >-
      Employed residents aged 15 and over whose main job is in manufacturing (ISIC Rev. 4 section
      C), as a share of all employed residents of that age in the same census or survey. Mining,
      utilities and construction do not count as manufacturing.
    unit: "%"
    kind: share
    formula: 100 * manufacturing / employed
    raw:
      manufacturing: {unit: people, about: residents employed in manufacturing}
      employed: {unit: people, about: all employed residents aged 15 and over}
    tiers: [city, district]
    bounds: [0, 100]
    band: [1, 75]
    standard: SDG 9.2.2
    terms:
      en: [manufacturing, employed population by industry]
      fr: [industrie manufacturière, activités de fabrication]
      ar: [الصناعات التحويلية, المشتغلون حسب النشاط الاقتصادي]
      pt: [indústria transformadora, indústria manufactureira]
      es: [industrias manufactureras, ocupados por rama de actividad]
      vi: ["công nghiệp chế biến, chế tạo", lao động theo ngành kinh tế]
      id: [tenaga kerja industri pengolahan]
    tables:
      topic: [employed]
      printed:
        - en: manufacturing share of employment, share of employment in manufacturing
          fr: part de l'industrie manufacturière dans l'emploi
          es: participación de la manufactura en el empleo
          pt: participação da indústria de transformação no emprego
          ar: نسبة المشتغلين في الصناعات التحويلية
          vi: tỷ trọng lao động công nghiệp chế biến chế tạo
          id: proporsi tenaga kerja pada sektor industri manufaktur
      numerator:
        raw: manufacturing
        named:
          - en: manufacturing
            fr: industrie manufacturière, activités de fabrication
            es: industrias manufactureras, manufactura
            pt: indústrias transformadoras, indústria de transformação, indústria manufactureira
            ar: الصناعات التحويلية
            vi: công nghiệp chế biến chế tạo, công nghiệp chế biến
            id: industri pengolahan, industri manufaktur
      denominator:
        raw: employed
        named: [employed, total]
      never:
        - unemployed
        - establishments
        - part_year
        - en: value added, GDP, earnings, wages
          fr: valeur ajoutée, PIB, salaires
          es: valor agregado, PIB, remuneraciones, salario
          pt: valor adicionado, PIB, rendimento, salário
          ar: القيمة المضافة, الناتج, الأجور
          vi: giá trị sản xuất, GRDP, thu nhập
          id: nilai tambah, PDRB, upah
      ages: [15, null]

  - code: CUE-LM7
    name: relative_earnings
    labels:
      en: Earnings against the national mean
      fr: Salaire moyen rapporté à la moyenne nationale
    definition: >-
      Mean gross monthly earnings of employees in their main job, as a percentage of the national
      mean from the same source and year, at current prices. The self-employed are left out, and
      medians and legal minimum wages do not count.
    unit: "%"
    kind: index
    formula: 100 * local / national
    raw:
      local: {unit: LCU per month, about: mean monthly earnings of employees in the place}
      national: {unit: LCU per month, about: the same mean for the whole country}
    tiers: [city, district]
    bounds: [0, null]
    band: [40, 300]
    standard: SDG 8.5.1 (related)
    terms:
      en: [average monthly earnings, mean monthly wage]
      fr: [salaire mensuel moyen, rémunération moyenne]
      ar: [متوسط الأجر الشهري, متوسط الأجور]
      pt: [salário médio mensal, remuneração média]
      es: [salario promedio mensual, remuneración promedio]
      vi: [thu nhập bình quân tháng của lao động làm công, tiền lương bình quân]
      id: [rata-rata upah, gaji bersih sebulan]
    tables:
      numerator:
        raw: local
        named: [earnings]
      denominator:
        raw: national
        named: [earnings]
        national: true
      never:
        - en: median, minimum wage, household income, self-employed, hourly
          fr: médian, salaire minimum, SMIG, revenu des ménages, indépendants, horaire
          es: mediana, salario mínimo, ingreso del hogar, cuenta propia, por hora
          pt: mediano, salário mínimo, rendimento domiciliar, conta própria, por hora
          ar: الوسيط, الحد الأدنى للأجور, دخل الأسرة
          vi: trung vị, lương tối thiểu, bình quân đầu người
          id: median, upah minimum, UMK, berusaha sendiri
