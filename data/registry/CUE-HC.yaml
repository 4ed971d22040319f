group: CUE-HC
labels: {en: Human capital, fr: Capital humain}
indicators:
  - code: CUE-HC1
    name: literacy_rate
    labels: {en: Adult literacy, fr: Alphabétisation des adultes}
    definition: >-
      Residents aged 15 and over who can read and write a simple statement in any language, as a
      share of all residents of that age, both sexes, from the latest census or household survey.
      Rates from a younger age do not count.
    unit: "%"
    kind: rate
    formula: rate
    raw:
      rate: {unit: "%", about: literate people aged 15 and over}
    tiers: [city, district]
    bounds: [0, 100]
    band: [20, 100]
    note: >-
      Several offices publish the illiteracy rate, which is the complement and is not this figure.
    standard: SDG 4.6.1 (related)
    terms:
      en: [literacy rate, literate population]
      fr: [taux d'alphabétisation, sait lire et écrire]
      ar: [معدل الإلمام بالقراءة والكتابة, معدل القرائية]
      pt: [taxa de alfabetização, sabe ler e escrever]
      es: [tasa de alfabetismo, sabe leer y escribir]
      vi: [tỷ lệ biết chữ, biết đọc biết viết]
      id: [angka melek huruf]
    tables:
      topic:
        - en: literacy, literate, illiterate, read and write
          fr: alphabétisation, alphabétisme, analphabète, lire et écrire
          es: alfabetismo, analfabetismo, alfabeta, leer y escribir
          pt: alfabetização, analfabetismo, alfabetizadas, ler e escrever
          ar: القراءة والكتابة, الأمية, الحالة التعليمية
          vi: biết chữ, biết đọc biết viết
          id: melek huruf, buta huruf, membaca dan menulis
      printed:
        - en: literacy rate, adult literacy rate, literacy ratio, percent literate
          fr: taux d'alphabétisation, taux d'alphabétisme
          es: tasa de alfabetismo, tasa de alfabetización, porcentaje de población alfabeta
          pt: taxa de alfabetização, taxa de alfabetismo
          ar: معدل الإلمام بالقراءة والكتابة, معدل القرائية, نسبة المتعلمين
          vi: tỷ lệ biết chữ, tỷ lệ dân số biết chữ, tỷ lệ biết đọc biết viết
          id: angka melek huruf, AMH, angka melek aksara
      numerator:
        named:
          - having
          - en: literate, can read and write, able to read and write
            fr: alphabétisés, alphabètes, sait lire et écrire
            es: alfabeta, alfabetos, sabe leer y escribir
            pt: alfabetizadas, alfabetizados, sabe ler e escrever
            ar: متعلم, يعرف القراءة والكتابة, ملم بالقراءة والكتابة
            vi: biết chữ, biết đọc biết viết
            id: melek huruf, dapat membaca dan menulis
      denominator:
        named: [total, people]
      others:
        - lacking
        - en: illiterate, not literate, illiteracy rate, cannot read and write,
            unable to read and write
          fr: analphabètes, non alphabétisés, taux d'analphabétisme, ne sait ni lire ni écrire
          es: analfabeta, analfabetos, tasa de analfabetismo, no sabe leer y escribir,
            no sabe leer ni escribir, P15YM_AN
          pt: analfabetos, não alfabetizadas, taxa de analfabetismo, não sabe ler e escrever,
            não sabe ler nem escrever
          ar: أمي, الأميون, معدل الأمية, نسبة الأمية
          vi: không biết chữ, mù chữ, không biết đọc biết viết
          id: buta huruf, angka buta huruf, buta aksara
      never:
        - household_heads
        - en: youth, digital, financial literacy, functional literacy
          fr: jeunes, numérique, fonctionnelle
          es: jóvenes, digital, funcional
          pt: jovens, digital, funcional
          ar: الشباب, الرقمية
          vi: thanh niên
          id: pemuda, digital
      ages: [15, null]

  - code: CUE-HC2
    name: tertiary_attainment
    labels: {en: Adults with higher education, fr: Adultes ayant un niveau d'études supérieur}
    definition: >-
      Residents aged 25 and over whose highest level of education attended is tertiary (ISCED 2011
      levels 5 to 8), with or without a diploma, as a share of all residents of that age, both
      sexes, from the latest census or household survey.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: people aged 25 and over who reached tertiary education}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0.5, 85]
    standard: ISO 37120 education
    terms:
      en: [tertiary education, educational attainment, highest level of education]
      fr: [niveau d'études supérieur, niveau d'instruction]
      ar: [المستوى التعليمي العالي, مؤهل جامعي, الحالة التعليمية]
      pt: [nível de ensino superior, nível de ensino frequentado]
      es: [nivel de instrucción superior, nivel de instrucción]
      vi: ["trình độ cao đẳng, đại học trở lên", trình độ học vấn cao nhất]
      id: [tamat perguruan tinggi, pendidikan tertinggi yang ditamatkan]
    tables:
      topic:
        - en: educational attainment, highest level of education, level of education,
            highest grade completed, education level
          fr: niveau d'instruction, niveau d'études, niveau scolaire
          es: nivel de instrucción, nivel educativo, nivel de escolaridad, nivel alcanzado
          pt: nível de instrução, nível de escolaridade, nível de ensino
          ar: المستوى التعليمي, الحالة التعليمية, المستوى الدراسي
          vi: trình độ học vấn, trình độ chuyên môn kỹ thuật, trình độ giáo dục cao nhất
          id: pendidikan tertinggi, tingkat pendidikan, ijazah tertinggi
      printed:
        - en: tertiary attainment, population with tertiary education,
            population with higher education, with higher education
          fr: population de niveau supérieur, part des diplômés du supérieur
          es: población con educación superior, población con instrucción superior,
            con educación superior
          pt: população com ensino superior, pessoas com nível superior,
            com ensino superior completo, com superior completo
          ar: نسبة الحاصلين على تعليم عال, نسبة ذوي المستوى الجامعي
          vi: tỷ lệ dân số có trình độ cao đẳng trở lên
          id: penduduk berpendidikan tinggi, penduduk tamat perguruan tinggi
      numerator:
        named:
          - en: tertiary, higher education, higher
            fr: supérieur, enseignement supérieur
            es: superior, educación superior
            pt: superior, ensino superior
            ar: التعليم العالي, عالي, جامعي فأعلى
            vi: cao đẳng trở lên
            id: perguruan tinggi, pendidikan tinggi
        add:
          - en: university, college undergraduate, college graduate, bachelor, degree,
              higher diploma, graduate, postgraduate, master, doctorate, PhD
            fr: universitaire, BTS, licence, master, doctorat
            es: superior no universitaria, superior universitaria, superior incompleta,
              superior completa, técnica profesional, tecnológica, universitario, licenciatura,
              especialización, posgrado, maestría, doctorado
            pt: superior completo, bacharelato, licenciatura, graduação, pós-graduação, mestrado,
              doutoramento, doutorado
            ar: جامعي, بكالوريوس, دبلوم عالي, ماجستير, دكتوراه
            vi: cao đẳng, đại học, thạc sĩ, tiến sĩ, trên đại học
            id: diploma, akademi, sarjana, universitas, S1, S2, S3, pascasarjana
      denominator:
        named: [total, people]
      others:
        - remainder
        - en: none, no schooling, never attended, pre-primary, primary, elementary, middle,
            secondary, higher secondary, high school, matric, vocational, post-secondary
          fr: aucun, sans instruction, préscolaire, primaire, collège, moyen, secondaire, lycée,
            coranique
          es: ninguno, sin nivel, sin escolaridad, preescolar, inicial, primaria, básica,
            secundaria, media, media superior, bachillerato
          pt: nenhum, sem instrução, pré-escolar, primário, fundamental, básico, secundário, médio
          ar: أمي, يقرأ ويكتب, ابتدائي, إعدادي, ثانوي, متوسط, فوق المتوسط
          vi: chưa đi học, tiểu học, trung học cơ sở, trung học phổ thông, sơ cấp, trung cấp
          id: tidak sekolah, tidak punya ijazah, SD, SMP, SMA, SMK
      never:
        - household_heads
        - employed
        - unemployed
        - en: currently attending, enrolment, teachers
          fr: fréquentation actuelle, inscrits, enseignants
          es: asiste actualmente, matrícula, docentes
          pt: frequentavam, matrículas, docentes
          ar: المقيدون, الملتحقون حاليا, المعلمون
          vi: đang đi học, giáo viên
          id: masih sekolah, guru
      ages: [25, null]

  - code: CUE-HC3
    name: lower_secondary_enrolment
    labels:
      en: Net enrolment in lower secondary school
      fr: Taux net de scolarisation au premier cycle du secondaire
    definition: >-
      Children of the official age for lower secondary school (ISCED 2011 level 2) who are
      enrolled at or attend that level, public or private, as a share of all resident children of
      that age, both sexes, in one school year. Gross rates, which count pupils of any age, do not
      count.
    unit: "%"
    kind: rate
    formula: rate
    raw:
      rate: {unit: "%", about: net enrolment or attendance rate in lower secondary school}
    tiers: [city, district]
    bounds: [0, 100]
    band: [8, 100]
    standard: ISO 37120 education
    terms:
      en: [net enrolment rate junior high, net attendance ratio lower secondary]
      fr: [taux net de scolarisation au collège, taux net de scolarisation au moyen]
      ar: [معدل القيد الصافي بالمرحلة الإعدادية, نسبة التمدرس الصافية بالإعدادي]
      pt: [taxa líquida de escolarização no ensino secundário, taxa líquida de escolarização ESG1]
      es: [tasa neta de asistencia a básica superior, tasa neta de matrícula en básica superior]
      vi: [tỷ lệ đi học đúng tuổi trung học cơ sở, đi học đúng tuổi THCS]
      id: [angka partisipasi murni SMP]
    tables:
      printed:
        - en: lower secondary net enrolment, net enrolment rate lower secondary,
            net enrollment rate lower secondary, net attendance rate lower secondary,
            lower secondary net attendance, JHS net enrolment, NER JHS, NER lower secondary,
            junior secondary net enrolment
          fr: taux net de scolarisation au collège,
            taux net de scolarisation au premier cycle du secondaire,
            taux net de fréquentation au premier cycle du secondaire, TNS collège, TNS moyen
          es: tasa neta de matrícula en secundaria baja, tasa neta de asistencia a básica superior,
            cobertura neta en secundaria, tasa neta de escolarización en secundaria
          pt: taxa líquida de escolarização no primeiro ciclo do secundário,
            taxa líquida de escolarização ESG1, taxa de frequência líquida nos anos finais
          ar: معدل القيد الصافي في المرحلة الإعدادية, نسبة التمدرس الصافية بالإعدادي,
            معدل الالتحاق الصافي بالمرحلة المتوسطة
          vi: tỷ lệ đi học đúng tuổi THCS, tỷ lệ đi học đúng tuổi cấp trung học cơ sở
          id: angka partisipasi murni SMP, APM SMP
      topic:
        - en: net enrolment, net enrollment, net attendance, NER, NAR
          fr: taux net de scolarisation, taux net de fréquentation, TNS
          es: tasa neta, cobertura neta
          pt: taxa líquida, frequência líquida
          ar: القيد الصافي, الالتحاق الصافي, التمدرس الصافية
          vi: đi học đúng tuổi
          id: angka partisipasi murni, APM
      numerator:
        named:
          - en: lower secondary, junior secondary, junior high, JHS, middle school
            fr: collège, premier cycle du secondaire, secondaire collégial
            es: secundaria baja, básica superior, básica secundaria, ciclo básico
            pt: primeiro ciclo do secundário, ESG1, anos finais
            ar: الإعدادي, الإعدادية, المرحلة المتوسطة
            vi: trung học cơ sở, THCS
            id: SMP, sekolah menengah pertama
      never:
        - en: gross, GER
          fr: brut, TBS
          es: bruta
          pt: bruta
          ar: القيد الإجمالي, الخام
          vi: đi học chung
          id: partisipasi kasar, APK

  - code: CUE-HC4
    name: tertiary_students
    labels: {en: Students in higher education, fr: Étudiants de l'enseignement supérieur}
    definition: >-
      Students enrolled in tertiary programmes (ISCED 2011 levels 5 to 8) at public and private
      campuses in the city in one academic year, wherever they live, per 1,000 census residents.
      Distance learners and a university's campuses elsewhere are left out.
    unit: students per 1000 people
    kind: ratio
    formula: 1000 * students / people
    raw:
      students: {unit: students, about: tertiary students at campuses in the city}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city]
    bounds: [0, null]
    band: [0.5, 600]
    standard: SDG 4.3.1 (related)
    terms:
      en: [tertiary enrolment, university students]
      fr: [effectif des étudiants, étudiants inscrits]
      ar: [الطلاب المقيدون بالتعليم العالي, عدد الطلبة]
      pt: [estudantes matriculados no ensino superior, estudantes universitários]
      es: [matrícula en educación superior, estudiantes universitarios]
      vi: [số sinh viên, sinh viên đại học và cao đẳng]
      id: [jumlah mahasiswa]
    tables:
      topic:
        - en: tertiary, higher education, university
          fr: enseignement supérieur, université, universitaire
          es: educación superior, universidad, universitaria
          pt: ensino superior, educação superior, universidade, graduação
          ar: التعليم العالي, الجامعات, الجامعي
          vi: đại học, cao đẳng, sinh viên
          id: perguruan tinggi, universitas, mahasiswa
      numerator:
        raw: students
        named:
          - en: students, students enrolled, enrolment, enrollment
            fr: étudiants, effectif des étudiants, inscrits
            es: estudiantes, alumnos, matrícula, matriculados
            pt: estudantes, alunos, matrículas, matriculados
            ar: الطلاب, الطلبة, الطلاب المقيدون
            vi: sinh viên, số sinh viên
            id: mahasiswa, jumlah mahasiswa
      never:
        - en: graduates, new entrants, distance learning, attainment, highest level
          fr: diplômés, nouveaux inscrits, à distance, niveau d'instruction
          es: egresados, titulados, nuevo ingreso, a distancia, nivel de instrucción
          pt: graduados, concluintes, ingressantes, a distância, nível de instrução
          ar: الخريجون, المستجدون, عن بعد, الحالة التعليمية
          vi: tốt nghiệp, tuyển mới, từ xa
          id: lulusan, mahasiswa baru, jarak jauh

  - code: CUE-HC5
    name: under_five_mortality
    labels: {en: Under-five mortality, fr: Mortalité des enfants de moins de cinq ans}
    definition: >-
      The probability of dying before the fifth birthday, per 1,000 live births to resident
      mothers, both sexes, for the latest period published from a census, survey or civil
      register. Infant mortality, which stops at the first birthday, does not count.
    unit: deaths per 1000 births
    kind: rate
    formula: rate
    raw:
      rate: {unit: deaths per 1000 births, about: under-five mortality rate}
    tiers: [city, district]
    bounds: [0, 1000]
    band: [2, 200]
    standard: SDG 3.2.1; ISO 37120 health
    terms:
      en: [under-five mortality rate, under-5 mortality]
      fr: [mortalité infanto-juvénile, mortalité des moins de cinq ans]
      ar: [معدل وفيات الأطفال دون الخامسة, وفيات الأطفال أقل من خمس سنوات]
      pt: [mortalidade infanto-juvenil, mortalidade em menores de cinco anos]
      es: [tasa de mortalidad en la niñez, mortalidad de menores de cinco años]
      vi: [tỷ suất chết của trẻ em dưới 5 tuổi, tử vong trẻ em dưới năm tuổi]
      id: [angka kematian balita]
    tables:
      printed:
        - en: under-five mortality, under-5 mortality, under five mortality rate, U5MR, 5q0
          fr: mortalité infanto-juvénile, quotient de mortalité infanto-juvénile,
            mortalité des moins de cinq ans, mortalité des moins de 5 ans
          es: mortalidad en la niñez, mortalidad de menores de cinco años,
            mortalidad de menores de 5 años, TMM5
          pt: mortalidade infanto-juvenil, mortalidade na infância,
            mortalidade de menores de 5 anos, mortalidade até 5 anos
          ar: معدل وفيات الأطفال دون الخامسة, وفيات الأطفال دون سن الخامسة,
            وفيات الأطفال أقل من 5 سنوات
          vi: tỷ suất chết của trẻ em dưới 5 tuổi, tỷ suất chết trẻ em dưới năm tuổi, U5MR
          id: angka kematian balita, AKABA, AKBa
      never:
        - en: neonatal, number of deaths, malaria, case fatality
          fr: néonatale, nombre de décès, paludisme, létalité
          es: neonatal, número de defunciones, desnutrición, letalidad
          pt: neonatal, número de óbitos, malária, letalidade
          ar: حديثي الولادة, عدد الوفيات
          vi: sơ sinh, số ca tử vong
          id: neonatal, jumlah kematian
